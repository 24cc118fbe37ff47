// The stand-in GitHub's view of the bare repo behind it. Without one, every branch exists and every PR merges.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

const IDENTITY = ["-c", "user.name=GitHub", "-c", "user.email=noreply@example.com"];

function git({ origin }, ...args) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  const { status, stdout } = spawnSync("git", ["--git-dir", origin, ...IDENTITY, ...args], { encoding: "utf8", env });
  return status === 0 ? stdout.trim() : undefined;
}

/** The branch's commit, or undefined. It is asked for so often that git is started only where refs are packed. */
export function tipOf(hub, branch) {
  if (!hub.origin) return undefined;
  try {
    return readFileSync(join(hub.origin, "refs/heads", branch), "utf8").trim();
  } catch {
    const isPacked = ["packed-refs", "reftable"].some((name) => existsSync(join(hub.origin, name)));
    return isPacked ? git(hub, "rev-parse", "--verify", `refs/heads/${branch}`) : undefined;
  }
}

/** Each look at a PR asks for its merge, and the answer holds until one of the two branches moves. */
const mergedTrees = new Map();

function mergedTree(hub, { base, branch }) {
  const key = [hub.origin, tipOf(hub, base), tipOf(hub, branch)].join();
  if (!mergedTrees.has(key)) mergedTrees.set(key, git(hub, "merge-tree", "--write-tree", base, branch));
  return mergedTrees.get(key);
}

export const merges = (hub, pull) => !tipOf(hub, pull.branch) || mergedTree(hub, pull) !== undefined;

export function mergeBranch(hub, pull, squash) {
  if (!tipOf(hub, pull.branch)) return;
  const tree = mergedTree(hub, pull);
  if (!tree) throw new Error(`#${pull.number} conflicts with ${pull.base}`);
  const parents = squash ? ["-p", pull.base] : ["-p", pull.base, "-p", pull.branch];
  const commit = git(hub, "commit-tree", tree, ...parents, "-m", `${pull.title} (#${pull.number})`);
  git(hub, "update-ref", `refs/heads/${pull.base}`, commit);
}
