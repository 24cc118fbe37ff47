import { expect, test } from "vitest";
import { propose } from "../../src/settings/setup/proposals.ts";

const manifest = (more = {}) => ({ "package.json": JSON.stringify({ scripts: { test: "vitest" }, ...more }) });
const PLACEHOLDER = { scripts: { test: 'echo "Error: no test specified" && exit 1' } };

test.each([
  [manifest(), undefined, "npm test"],
  [manifest({ devDependencies: { vitest: "3" } }), "npm install --no-package-lock", "npm test"],
  [{ ...manifest(), "package-lock.json": "" }, "npm ci", "npm test"],
  [{ ...manifest(), "pnpm-lock.yaml": "" }, "pnpm install --frozen-lockfile", "pnpm test"],
  [{ ...manifest(), "yarn.lock": "" }, "yarn install --frozen-lockfile", "yarn test"],
  [{ ...manifest({ packageManager: "yarn@4.1.0" }), "yarn.lock": "" }, "yarn install --immutable", "yarn test"],
  [{ ...manifest(), "bun.lock": "" }, "bun install --frozen-lockfile", "bun run test"],
  [manifest(PLACEHOLDER), undefined, undefined],
  [{ ...manifest(PLACEHOLDER), "package-lock.json": "", Makefile: "all test: x\n" }, "npm ci", "make test"],
  [{ "Cargo.toml": "", "Cargo.lock": "" }, "cargo fetch --locked", "cargo test"],
  [{ "go.mod": "", "package.json": "{" }, "go mod download", "go test ./..."],
  [{ "uv.lock": "", "pyproject.toml": 'dev = ["pytest"]' }, "uv sync --locked", "uv run --no-sync pytest"],
  [{ Makefile: "test := 1\n.PHONY: test\ncheck:\n\ttrue\n" }, undefined, "make check"],
  [{}, undefined, undefined],
])("%j suggests %s and %s", (files, install, check) => {
  expect(propose({ read: (path) => files[path], has: (path) => path in files })).toEqual({ install, check });
});
