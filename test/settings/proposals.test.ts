import { describe, expect, test } from "vitest";
import { notesOn } from "../../src/settings/setup/explained.ts";
import { propose } from "../../src/settings/setup/proposals.ts";
import { ci, expression, job, projectWith, scripts } from "./ci/project.mjs";

function proposed(files, installed = []) {
  const { install, check, env, leftOut } = propose(projectWith(files, installed));
  const texts = (lines) => lines.map(({ text }) => text);
  const reasons = Object.fromEntries(leftOut.map(({ what, why }) => [what, why]));
  return { install: texts(install), check: texts(check), env, leftOut: reasons };
}

const manifest = (more = {}) => ({ "package.json": { scripts: { test: "vitest" }, ...more } });
const NODE = { ...manifest(), "package-lock.json": "" };
const PLACEHOLDER = { scripts: { test: 'echo "Error: no test specified" && exit 1' } };
const VENV = ["python3 -m venv .venv", ". .venv/bin/activate"];

describe("without CI", () => {
  test.each([
    [manifest(), [], ["npm test"]],
    [manifest({ devDependencies: { vitest: "3" } }), ["npm install --no-package-lock"], ["npm test"]],
    [NODE, ["npm ci"], ["npm test"]],
    [{ ...manifest(), "pnpm-lock.yaml": "" }, ["pnpm install --frozen-lockfile"], ["pnpm test"]],
    [{ ...manifest(), "yarn.lock": "" }, ["yarn install --frozen-lockfile"], ["yarn test"]],
    [{ ...manifest({ packageManager: "yarn@4.1.0" }), "yarn.lock": "" }, ["yarn install --immutable"], ["yarn test"]],
    [{ ...manifest(), "bun.lock": "" }, ["bun install --frozen-lockfile"], ["bun run test"]],
    [manifest(PLACEHOLDER), [], []],
    [{ ...manifest(PLACEHOLDER), "package-lock.json": "", Makefile: "all test: x\n" }, ["npm ci"], ["make test"]],
    [{ "Cargo.toml": "", "Cargo.lock": "" }, ["cargo fetch --locked"], ["cargo test"]],
    [{ "Cargo.toml": "[workspace]", "crates/a/Cargo.toml": "" }, ["cargo fetch"], ["cargo test --workspace"]],
    [{ "go.mod": "", "package.json": "{" }, ["go mod download"], ["go test ./..."]],
    [{ "uv.lock": "", "pyproject.toml": 'dev = ["pytest"]' }, ["uv sync --locked"], ["uv run --no-sync pytest"]],
    [{ "poetry.lock": "", "pyproject.toml": 'pytest = "8"' }, ["poetry install"], ["poetry run pytest"]],
    [
      { "requirements.txt": "", "manage.py": "" },
      [...VENV, "pip install -r requirements.txt"],
      [VENV[1], "python manage.py test"],
    ],
    [{ Makefile: "test := 1\n.PHONY: test\ncheck:\n\ttrue\n" }, [], ["make check"]],
    [{}, [], []],
  ])("%j suggests %j and %j", (files, install, check) => {
    expect(proposed(files)).toMatchObject({ install, check });
  });

  test("scripts run in order, without those that another one calls", () => {
    const all = { test: "npm run lint && vitest", lint: "eslint", typecheck: "tsc", codegen: "x", build: "next build" };
    expect(proposed({ "package.json": { scripts: all } }).check).toEqual([
      "npm run codegen",
      "npm run typecheck",
      "npm test",
    ]);
  });

  test("projects are found two folders down, but not among examples", () => {
    const files = {
      "apps/my web/package.json": scripts("test", "lint"),
      "apps/my web/yarn.lock": "",
      "api/go.mod": "",
      "examples/a/go.mod": "",
    };
    expect(proposed(files)).toMatchObject({
      install: ["(cd 'apps/my web' && yarn install --frozen-lockfile)", "(cd api && go mod download)"],
      check: ["(cd 'apps/my web' && yarn run lint)", "(cd api && go test ./...)", "(cd 'apps/my web' && yarn test)"],
    });
  });

  test("a workspace installs once, and its root's tests stand for its members'", () => {
    const files = { "pnpm-workspace.yaml": "", "pnpm-lock.yaml": "", "packages/a/package.json": scripts("test") };
    const install = ["pnpm install --frozen-lockfile"];
    expect(proposed({ ...files, "package.json": {} })).toMatchObject({
      install,
      check: ["(cd packages/a && pnpm test)"],
    });
    expect(proposed({ ...files, ...manifest() })).toMatchObject({ install, check: ["pnpm test"] });
  });

  test("hooks add their checks, and not what looks at staged files", () => {
    const hooks = {
      ".husky/pre-commit": '#!/bin/sh\n. "$(dirname "$0")/_/husky.sh"\nnpx lint-staged\nnpm run spell\nnpm run test\n',
      "lefthook.yml": {
        "pre-push": { commands: { a: { run: "npm run knip" }, b: { run: "npm run fix {staged_files}" } } },
      },
    };
    expect(proposed({ ...NODE, ...hooks }).check).toEqual(["npm run spell", "npm run knip", "npm test"]);
  });
});

describe("with CI", () => {
  const ofSteps = (steps, files = NODE, more = {}) => proposed({ ...files, ...ci({ test: job(steps, more) }) });

  test("jobs run after those they need, each command once, in its folder", () => {
    const jobs = {
      test: job(["npm install --legacy-peer-deps && npm run build", "npm run test"], { needs: "lint" }),
      lint: job([
        "npm run build # for its types\nnpm run \\\n  lint",
        "cd api\ngo vet ./...; (cd cmd && go build)\ngo test ./... | tee log",
      ]),
      web: job(["npm test"], { defaults: { run: { "working-directory": "./web/" } } }),
    };
    const files = {
      ...NODE,
      "api/go.mod": "",
      "api/cmd/a.go": "",
      "web/package.json": {},
      "web/package-lock.json": "",
    };
    expect(proposed({ ...files, ...ci(jobs) })).toMatchObject({
      install: ["npm ci --legacy-peer-deps", "(cd api && go mod download)", "(cd web && npm ci)"],
      check: [
        "npm run build",
        "npm run lint",
        "(cd api && go vet ./...)",
        "(cd api/cmd && go build)",
        "(cd api && go test ./...)",
        "npm run test",
        "(cd web && npm test)",
      ],
    });
  });

  test.each([
    [["pull_request"], true],
    ["push", true],
    [{ push: { branches: ["main"] } }, true],
    [{ push: { tags: ["v*"] } }, false],
    [{ pull_request: { types: ["closed"] } }, false],
    [{ pull_request: { paths: [".github/**"] } }, false],
    [{ schedule: [], workflow_dispatch: null, pull_request_target: null }, false],
  ])("a workflow on %j is read: %s", (on, isRead) => {
    expect(proposed(ci({ a: job(["make verify"]) }, { on })).check).toEqual(isRead ? ["make verify"] : []);
  });

  test.each([
    ["github.event_name == 'pull_request'", true],
    [expression("github.ref == 'refs/heads/main' && needs.a.outputs.b"), false],
    ["needs.changes.outputs.web == 'true' && !cancelled()", true],
    ["steps.a.outputs.b && startsWith(github.ref, 'refs/tags/')", false],
    ["!contains(github.event.head_commit.message, '[skip ci]')", true],
    ["contains(github.event.pull_request.labels.*.name, 'slow')", false],
    ["(runner.os == 'Windows' || failure())", false],
    ["matrix.coverage", false],
    [false, false],
  ])("if: %s runs: %s", (condition, runs) => {
    expect(ofSteps([{ if: condition, run: "npm run lint" }]).check.includes("npm run lint")).toBe(runs);
  });

  test("a matrix gives each package of one platform, and the steps that only another version runs", () => {
    const matrix = {
      os: ["windows-latest", "ubuntu-latest"],
      node: [20, 22],
      name: ["a", "b", "c"],
      exclude: [{ name: "c" }],
      include: [{ node: 22, lints: true }],
    };
    const steps = [
      `npm test -- ${expression("matrix.name")} ${expression("matrix.node")}`,
      { if: "matrix.lints", run: "npm run lint" },
    ];
    const more = { "runs-on": expression("matrix.os"), strategy: { matrix } };
    expect(ofSteps(steps, NODE, more).check).toEqual(["npm test -- a 20", "npm test -- b 20", "npm run lint"]);
  });

  test("variables go into env only where no other command minds", () => {
    const jobs = {
      a: job(["export MODE='a b'\nnpm test", 'echo "LATER=1" >> $GITHUB_ENV', 'npm run e -- "$LATER"']),
      b: job(["npm run build"], { env: { NODE_ENV: "production" } }),
    };
    const env = { TZ: "UTC", FORCE_COLOR: 1, NODE_VERSION: 20, TURBO_TOKEN: expression("secrets.TURBO") };
    expect(proposed({ ...NODE, ...ci(jobs, { env }) })).toEqual({
      install: ["npm ci"],
      check: ["MODE='a b' npm test", '(export LATER=1 && npm run e -- "$LATER")', "NODE_ENV=production npm run build"],
      env: { TZ: "UTC" },
      leftOut: {},
    });
  });

  test("the repo's own workflows and actions are followed with their inputs, also where one calls itself", () => {
    const action = {
      using: "composite",
      steps: [{ run: `npm run ${expression("inputs.task")}`, shell: "bash" }, { uses: "./act" }],
    };
    const files = {
      ...NODE,
      ...ci({ call: { uses: "./.github/workflows/shared.yml", with: { suite: "test:fast" } } }),
      ".github/workflows/shared.yml": {
        on: "workflow_call",
        jobs: { a: job([{ uses: "./act", with: { task: expression("inputs.suite") } }]) },
      },
      "act/action.yml": { inputs: { task: { default: "lint" } }, runs: action },
    };
    expect(proposed(files).check).toEqual(["npm run test:fast", "npm run lint"]);
  });

  test.each([
    ["npm publish", "deploys or publishes"],
    ["npm run ship", "deploys or publishes"],
    ["rsync -a dist host:", "is not a step that afk knows"],
    ["npm audit", "needs the network"],
    ["npx some-linter", "needs the network"],
    ["make tools", "sets up CI's machine"],
    ["npm install react@next", "changes the packages"],
    ["npm run lint || true", "may fail in CI too"],
    ["npm start &", "starts a server"],
    ["npx playwright test", "needs a browser"],
    ["bun test", "needs bun on your PATH"],
    ["cargo +nightly fmt", "needs another toolchain"],
    ["npm run size -- $GITHUB_SHA", "needs a value that only CI has"],
    [`npm run size -- ${expression("github.event.pull_request.title")}`, "needs a value that only CI has"],
    [`npm run live -- ${expression("secrets.KEY")}`, "needs a secret"],
    ["case $X in\na) npm run a;;\n*) npm run b;;\nesac", "is a script of its own"],
    ["cat >a <<END\nb\nEND\nnpm run c", "is a script of its own"],
  ])("%s is left out, as it %s", (command, why) => {
    const files = {
      "package.json": { scripts: { ship: "tsc && npm publish" } },
      Makefile: "tools:\n\t@go install a.b/c@v1\n",
    };
    const { check, leftOut } = ofSteps([command, "npm test"], files);
    expect({ check, leftOut }).toEqual({ check: ["npm test"], leftOut: { [command]: why } });
  });

  test.each([
    "cargo build --release",
    "go test ./release/...",
    "pytest tests/test_upload.py",
    'test -z "$(gofmt -l .)"',
  ])("%s is kept", (command) => expect(ofSteps([command], {}).check).toEqual([command]));

  test("a job's secret takes out its tests, and the manifest does not bring them back", () => {
    const { check, leftOut } = ofSteps(["npm run lint", "npm test"], NODE, { env: { KEY: expression("secrets.KEY") } });
    expect({ check, leftOut }).toEqual({ check: ["npm run lint"], leftOut: { "npm test": "needs a secret" } });
  });

  test("a file that CI writes for a check is written too, unless it holds a secret", () => {
    const steps = ["echo MODE=fake > .env", `echo KEY=${expression("secrets.KEY")} >> .env`, "npm test", "cp a b"];
    expect(ofSteps(steps).check).toEqual(["echo MODE=fake > .env", "npm test"]);
  });

  test("where CI only lints, the manifest gives the tests", () => {
    expect(ofSteps(["npm run lint"]).check).toEqual(["npm run lint", "npm test"]);
  });

  test("a tool counts where this machine or the project's packages have it", () => {
    const files = {
      ...manifest({ devDependencies: { turbo: "2" } }),
      ...ci({ a: job([{ uses: "golangci/golangci-lint-action@v6" }, "turbo test"]) }),
    };
    expect(proposed(files).check).toEqual(["npx turbo test"]);
    expect(proposed(files, ["golangci-lint"]).check).toEqual(["golangci-lint run", "npx turbo test"]);
  });

  test("pip gets a venv, and tests the code as the agent leaves it", () => {
    const steps = [
      "python -m pip install --upgrade pip\npip install '.[test]'",
      { name: "Install more", run: "make" },
      "flake8 .",
      "tox -e unit",
    ];
    expect(ofSteps(steps, { "setup.py": "" })).toMatchObject({
      install: [...VENV, "pip install -e '.[test]'", "make", "tox -e unit --notest"],
      check: [VENV[1], "flake8 --extend-exclude=.venv .", "tox -e unit"],
    });
  });

  test("a service's port is named, and not opened", () => {
    const services = { db: { image: "postgres:16", ports: ["5433:5432"] } };
    const [note] = notesOn(propose(projectWith(ci({ a: job(["make test"], { services }) }))));
    expect(note).toMatch(/CI starts postgres.*\n {2}sandbox: \{ hosts: \["localhost:5433"\] \}/);
  });

  test.each(["jobs: [", "", "- a", "on: push\njobs: {a: 1, b: {needs: b, steps: [null, 2, {run: {}}]}}", "a: &a [*a]"])(
    "the workflow %j falls back to the manifest",
    (text) => expect(proposed({ ...NODE, ".github/workflows/ci.yml": text }).check).toEqual(["npm test"]),
  );
});
