// The stand-in GitHub's view of the bare repo behind it. Without one, every branch exists and every PR merges.
import { spawnSync } from "node:child_process";

const IDENTITY = ["-c", "user.name=GitHub", "-c", "user.email=noreply@example.com"];

function git({ origin }, ...args) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  const { status, stdout } = spawnSync("git", ["--git-dir", origin, ...IDENTITY, ...args], { encoding: "utf8", env });
  return status === 0 ? stdout.trim() : undefined;
}

/** Each branch's commit. */
export function tipsOf(hub) {
  const lines = hub.origin && git(hub, "for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads");
  return new Map(lines ? lines.split("\n").map((line) => line.split(" ")) : []);
}

const mergedTree = (hub, { base, branch }) => git(hub, "merge-tree", "--write-tree", base, branch);

export const merges = (hub, pull) => !tipsOf(hub).has(pull.branch) || mergedTree(hub, pull) !== undefined;

export function mergeBranch(hub, pull, squash) {
  if (!tipsOf(hub).has(pull.branch)) return;
  const tree = mergedTree(hub, pull);
  if (!tree) throw new Error(`#${pull.number} conflicts with ${pull.base}`);
  const parents = squash ? ["-p", pull.base] : ["-p", pull.base, "-p", pull.branch];
  const commit = git(hub, "commit-tree", tree, ...parents, "-m", `${pull.title} (#${pull.number})`);
  git(hub, "update-ref", `refs/heads/${pull.base}`, commit);
}
