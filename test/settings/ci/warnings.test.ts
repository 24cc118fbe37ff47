import { expect, test } from "vitest";
import { weakerThanCi } from "../../../src/settings/ci/gaps.ts";
import { otherVersions } from "../../../src/settings/ci/pins.ts";
import { ci, job, projectWith } from "./project.mjs";

const project = projectWith({
  "package.json": { scripts: { test: "vitest", "lint:js": "eslint .", all: "run-s lint:* && npm test" } },
  "api/go.mod": "",
  Makefile: "verify: js\n\t@cd api && go test ./...\njs:\n\tnpm run all\n",
  "check.sh": "#!/bin/sh\nmake verify\n",
  ...ci({
    a: job(["npm run lint:js", "cp a b", "npm run test -- --coverage", "cd api && go test -race ./...", "npm publish"]),
  }),
});

test.each([
  ["npm test", "npm run lint:js\n(cd api && go test -race ./...)"],
  ["set -e\nnpm run all\ngo test ./...", "(cd api && go test -race ./...)"],
  ["npx eslint src && npx vitest run && (cd api && go test ./...)", undefined],
  ["sh check.sh", undefined],
  ["npm run all\n# (cd api && go test -race ./...)", undefined],
])("the check %j lacks %j", (check, lacking) => {
  expect(weakerThanCi(check, project)[0]?.command).toBe(lacking);
});

test.each([
  [{ ".nvmrc": "v18.19.0\r\n" }, ".nvmrc pins Node 18.19.0, but your PATH has 22.3.0"],
  [{ ".nvmrc": "2" }, ".nvmrc pins Node 2, but your PATH has 22.3.0"],
  [{ ".nvmrc": "22.1.0" }, undefined],
  [{ ".nvmrc": "lts/*" }, undefined],
  [{ "package.json": { volta: { node: "20.1.0" } } }, "package.json pins Node 20.1.0, but your PATH has 22.3.0"],
  [{ ".tool-versions": "nodejs 22.0.0\npython 3.1.4" }, ".tool-versions pins Python 3.1.4, but your PATH has 3.12.1"],
  [{ "mise.toml": '[tools]\npython = "3.12"' }, undefined],
])("%j gives the warning %s", async (files, summary) => {
  const versionOf = async (program) => (program === "node" ? "22.3.0" : "3.12.1");
  expect((await otherVersions("make test", projectWith(files), versionOf))[0]?.summary).toBe(summary);
  expect(
    (await otherVersions("uv run pytest", projectWith(files), versionOf)).map(({ summary }) => summary).join(),
  ).not.toContain("Python");
});
