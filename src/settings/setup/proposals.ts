// The commands that a repo's own files suggest.
import { at, parseJson, textAt } from "../../core/json.ts";
import type { Read } from "../../git/agent-docs.ts";

export interface Proposal {
  install?: string;
  check?: string;
}

export interface Project {
  read: Read;
  /** Whether a fresh clone would have this file. It never opens one, since a lock file can be huge. */
  has(path: string): boolean;
}

const NODE_LOCKS = {
  pnpm: ["pnpm-lock.yaml"],
  yarn: ["yarn.lock"],
  bun: ["bun.lock", "bun.lockb"],
  npm: ["package-lock.json", "npm-shrinkwrap.json"],
};
type Manager = keyof typeof NODE_LOCKS;

export const LOCK_FILES = [...Object.values(NODE_LOCKS).flat(), "Cargo.lock", "uv.lock"];

/** None of these writes a lock file, which would otherwise end up in every PR. */
function nodeInstall(manager: Manager, isLocked: boolean, isBerry: boolean): string {
  if (manager === "npm") return isLocked ? "npm ci" : "npm install --no-package-lock";
  if (manager === "yarn" && isBerry) return isLocked ? "yarn install --immutable" : "yarn install";
  if (isLocked) return `${manager} install --frozen-lockfile`;
  return `${manager} install ${manager === "bun" ? "--no-save" : "--no-lockfile"}`;
}

function node({ read, has }: Project): Proposal {
  const manifest = parseJson(read("package.json") ?? "");
  const [named, version = ""] = textAt(manifest, "packageManager")?.split("@") ?? [];
  const managers = Object.keys(NODE_LOCKS) as Manager[];
  const isLocked = (manager: Manager): boolean => NODE_LOCKS[manager].some(has);
  const manager = managers.find((each) => each === named) ?? managers.find(isLocked) ?? "npm";

  const needsPackages = ["dependencies", "devDependencies", "workspaces"].some(
    (key) => Object.keys(at(manifest, key) ?? {}).length > 0,
  );
  const isBerry = has(".yarnrc.yml") || Number.parseInt(version, 10) >= 2;
  const script = textAt(manifest, "scripts", "test")?.trim();
  const hasTests = script && !/no tests? (?:specified|yet)/i.test(script);
  return {
    install: needsPackages || isLocked(manager) ? nodeInstall(manager, isLocked(manager), isBerry) : undefined,
    // `bun test` is bun's own test runner, and not the script.
    check: hasTests ? `${manager} ${manager === "bun" ? "run " : ""}test` : undefined,
  };
}

const cargo = ({ has }: Project): Proposal =>
  has("Cargo.toml") ? { install: `cargo fetch${has("Cargo.lock") ? " --locked" : ""}`, check: "cargo test" } : {};

const go = ({ has }: Project): Proposal =>
  has("go.mod") ? { install: "go mod download", check: "go test ./..." } : {};

function uv({ read, has }: Project): Proposal {
  const project = read("pyproject.toml") ?? "";
  if (!has("uv.lock") && !/^\[tool\.uv[.\]]/m.test(project)) return {};
  const usesPytest = project.includes("pytest") || has("pytest.ini") || has("conftest.py");
  const extras = /^\[project\.optional-dependencies\]/m.test(project) ? " --all-extras" : "";
  return {
    install: `uv sync${has("uv.lock") ? " --locked" : ""}${extras}`,
    check: usesPytest ? "uv run --no-sync pytest" : undefined,
  };
}

function make({ read }: Project): Proposal {
  const text = read("GNUmakefile") ?? read("Makefile") ?? read("makefile") ?? "";
  const targets = [...text.matchAll(/^(\w[\w .-]{0,200}):(?!:?=)/gm)].flatMap(([, names = ""]) => names.split(" "));
  const target = ["test", "check"].find((name) => targets.includes(name));
  return target ? { check: `make ${target}` } : {};
}

/** The first tool that has tests decides. Where it has nothing to install, as make has not, another may. */
export function propose(project: Project): Proposal {
  const found = [node, cargo, go, uv, make].map((tool) => tool(project));
  const chosen = found.find(({ check }) => check);
  return { check: chosen?.check, install: chosen?.install ?? found.find(({ install }) => install)?.install };
}
