// The commands that the manifests of one folder suggest, for each toolchain.
import { at, textAt } from "../../core/json.ts";
import { foldersUpFrom, type Project, packageIn, pathOf, scriptsIn } from "./project.ts";

export interface Suggestion {
  /** The manifest's path. */
  from: string;
  install: string[];
  check: string[];
}

export interface Toolchain {
  /** The commands that need its packages. */
  programs: RegExp;
  /** Undefined where the folder has no such project. */
  suggest(project: Project, folder: string): Suggestion | undefined;
  /** The folder whose install serves this one: that of its workspace, or else its own. */
  home?(project: Project, folder: string): string;
}

const NODE_LOCKS = {
  pnpm: ["pnpm-lock.yaml"],
  yarn: ["yarn.lock"],
  bun: ["bun.lock", "bun.lockb"],
  npm: ["package-lock.json", "npm-shrinkwrap.json"],
};
type Manager = keyof typeof NODE_LOCKS;
const MANAGERS = Object.keys(NODE_LOCKS) as Manager[];

/** In the order in which they run. Of each kind, the first script that the package has is taken. */
const SCRIPTS = {
  generate: ["generate", "codegen"],
  build: ["build"],
  lint: ["lint", "lint:check"],
  format: ["format:check", "check:format", "fmt:check", "prettier:check"],
  types: ["typecheck", "type-check", "check-types", "check:types", "types", "tsc", "check"],
  test: ["test", "test:unit"],
};

const inside = ({ read, has }: Project, folder: string) => ({
  read: (name: string) => read(pathOf(folder, name)),
  has: (name: string) => has(pathOf(folder, name)),
});

/** None of these writes a lock file, which would otherwise end up in every PR. */
function nodeInstall(manager: Manager, isLocked: boolean, isBerry: boolean): string {
  if (manager === "npm") return isLocked ? "npm ci" : "npm install --no-package-lock";
  if (manager === "yarn" && isBerry) return isLocked ? "yarn install --immutable" : "yarn install";
  if (isLocked) return `${manager} install --frozen-lockfile`;
  return `${manager} install ${manager === "bun" ? "--no-save" : "--no-lockfile"}`;
}

function nodeHome(project: Project, folder: string): string {
  const isLocked = Object.values(NODE_LOCKS).flat().some(inside(project, folder).has);
  const isWorkspace = (each: string) =>
    inside(project, each).has("pnpm-workspace.yaml") || at(packageIn(project, each), "workspaces");
  return isLocked ? folder : (foldersUpFrom(folder).find(isWorkspace) ?? folder);
}

function scriptsToRun(scripts: Map<string, string>): string[] {
  const isReal = (name: string) => !/^\s*$|no tests? (?:specified|yet)|--watch(?![=\w])/i.test(scripts.get(name) ?? "");
  const pick = (names: string[]) => names.find(isReal);
  const { build, generate, types } = SCRIPTS;
  const chosen = Object.values(SCRIPTS).flatMap((names) => {
    const body = scripts.get(pick(names) ?? "") ?? "";
    // A bundler's build may fetch fonts, and Nuxt's `generate` is such a build. One with tsc checks the types.
    if (names === build && (pick(types) || !/\b(vue-)?tsc\b/.test(body))) return [];
    return names === generate && /\bnux[ti]\b|drizzle/.test(body) ? [] : (pick(names) ?? []);
  });
  const calls = (caller: string, name: string) =>
    `${scripts.get(`pre${caller}`)} ${scripts.get(caller)}`
      .match(/(?<=(?:run|pnpm|yarn|npm) )(?!run\b)[\w:-]+/g)
      ?.includes(name);
  return chosen.filter((name) => !chosen.some((other) => other !== name && calls(other, name)));
}

const node: Toolchain = {
  programs: /^(npm|npx|pnpm|pnpx|yarn|bun|bunx|node)$|node_modules/,
  home: nodeHome,
  suggest(project, folder) {
    if (!inside(project, folder).has("package.json")) return undefined;
    const home = nodeHome(project, folder);
    const [{ has }, manifest] = [inside(project, home), packageIn(project, home)];
    const [named, version = ""] = textAt(manifest, "packageManager")?.split("@") ?? [];
    const isLocked = (manager: Manager): boolean => NODE_LOCKS[manager].some(has);
    const manager =
      MANAGERS.find((each) => each === named) ??
      MANAGERS.find(isLocked) ??
      (has("pnpm-workspace.yaml") ? "pnpm" : "npm");
    const needsPackages = ["dependencies", "devDependencies", "workspaces"].some(
      (key) => Object.keys(at(manifest, key) ?? {}).length > 0,
    );
    const isBerry = has(".yarnrc.yml") || Number.parseInt(version, 10) >= 2;
    return {
      from: pathOf(folder, "package.json"),
      install: needsPackages || isLocked(manager) ? [nodeInstall(manager, isLocked(manager), isBerry)] : [],
      // `bun test` is bun's own test runner, and not the script.
      check: scriptsToRun(scriptsIn(project, folder)).map(
        (name) => `${manager} ${name === "test" && manager !== "bun" ? "" : "run "}${name}`,
      ),
    };
  },
};

const isCargoWorkspace = (project: Project, folder: string): boolean =>
  /^\[workspace[.\]]/m.test(inside(project, folder).read("Cargo.toml") ?? "");

const cargo: Toolchain = {
  programs: /^cargo$/,
  home: (project, folder) => foldersUpFrom(folder).find((each) => isCargoWorkspace(project, each)) ?? folder,
  suggest(project, folder) {
    const { has } = inside(project, folder);
    if (!has("Cargo.toml")) return undefined;
    return {
      from: pathOf(folder, "Cargo.toml"),
      install: [`cargo fetch${has("Cargo.lock") ? " --locked" : ""}`],
      check: [`cargo test${isCargoWorkspace(project, folder) ? " --workspace" : ""}`],
    };
  },
};

const go: Toolchain = {
  programs: /^(go|golangci-lint|staticcheck|gotestsum)$/,
  suggest: (project, folder) =>
    inside(project, folder).has("go.mod")
      ? { from: pathOf(folder, "go.mod"), install: ["go mod download"], check: ["go test ./..."] }
      : undefined,
};

const REQUIREMENTS = ["requirements.txt", "requirements-dev.txt", "requirements-test.txt", "dev-requirements.txt"];

export const python: Toolchain = {
  programs: /^(uv|poetry|python[\d.]*|pip3?|pytest|ruff|mypy|flake8|coverage|tox)$/,
  home: (project, folder) => foldersUpFrom(folder).find((each) => inside(project, each).has("uv.lock")) ?? folder,
  suggest(project, folder) {
    const { read, has } = inside(project, folder);
    const manifests = ["pyproject.toml", "setup.py", ...REQUIREMENTS].filter(has);
    if (!manifests[0]) return undefined;
    const text = manifests.map(read).join("\n");
    const lists = (name: string) => new RegExp(`(^|["'])${name}\\b`, "m").test(text);
    const usesPytest = text.includes("pytest") || has("pytest.ini") || has("conftest.py");
    const tools = [
      ...(lists("ruff") ? ["ruff check ."] : []),
      ...(lists("mypy") && /^\[tool\.mypy\]/m.test(text) ? [/^files *=/m.test(text) ? "mypy" : "mypy ."] : []),
      ...(usesPytest ? ["pytest"] : has("manage.py") ? ["python manage.py test"] : []),
    ];
    const through = (install: string, prefix: string) => ({
      from: pathOf(folder, manifests[0] ?? ""),
      install: [install],
      check: tools.map((tool) => prefix + tool),
    });
    const extras = text.split(/^(?=\[)/m).find((table) => table.startsWith("[project.optional-dependencies]"));
    if (foldersUpFrom(folder).some((each) => inside(project, each).has("uv.lock")) || /^\[tool\.uv[.\]]/m.test(text)) {
      const flags = [
        has("uv.lock") && "--locked",
        extras && "--all-extras",
        text.includes("[tool.uv.workspace]") && "--all-packages",
      ];
      return through(["uv sync", ...flags.filter(Boolean)].join(" "), "uv run --no-sync ");
    }
    if (has("poetry.lock") || /^\[tool\.poetry[.\]]/m.test(text)) return through("poetry install", "poetry run ");
    const forTests = extras?.match(/^(dev|tests?|testing)(?= *=)/gm)?.join(",");
    const isPackage = has("setup.py") || /^\[project\]/m.test(text);
    const wanted = [
      ...REQUIREMENTS.filter(has).map((name) => `-r ${name}`),
      ...(isPackage ? [forTests ? `-e '.[${forTests}]'` : "-e ."] : []),
      ...tools.flatMap((tool) => tool.match(/^(ruff|mypy|pytest)/)?.[0] ?? []),
    ];
    return wanted.length > 0 ? through(`pip install ${wanted.join(" ")}`, "") : undefined;
  },
};

export const TOOLCHAINS = [node, cargo, go, python];

export function makeSuggests(project: Project, folder: string): Suggestion | undefined {
  const { read, has } = inside(project, folder);
  const name = ["GNUmakefile", "Makefile", "makefile"].find(has) ?? "Makefile";
  const rules = [...(read(name) ?? "").matchAll(/^(\w[\w .-]{0,200}):(?!:?=)/gm)];
  const target = ["test", "check"].find((each) => rules.some(([, names = ""]) => names.split(" ").includes(each)));
  return target ? { from: pathOf(folder, name), install: [], check: [`make ${target}`] } : undefined;
}
