// What git knows of the last 30 days: which plans have changed, and which exist only on a branch.
import { DAY } from "../../../core/time.ts";
import { readBlobs } from "../../../git/blobs.ts";
import { workingTree } from "../../../git/files.ts";
import { literal, records } from "../../../git/git.ts";
import { LEDGER_BRANCH } from "../../../git/remote.ts";
import type { Repo } from "../../../git/repo.ts";
import { attempt } from "../attempt.ts";
import type { SpecLayout } from "./layout.ts";
import { isTasksFile, planOf } from "./plans.ts";

export const STALE_DAYS = 30;

export interface RecentPlans {
  /** The folders that have changed on origin's default branch. Undefined where the clone lacks the history to tell. */
  changed: Set<string> | undefined;
  /** By folder, a branch that has the plan, where the default branch never had it. */
  onBranches: Map<string, string>;
}

export async function recentPlans(repo: Repo, layout: SpecLayout, now: number): Promise<RecentPlans> {
  const { git } = repo.asFetched;
  const tip = await repo.baseTip();
  const since = `--since=${new Date(now - STALE_DAYS * DAY).toISOString()}`;

  /** Each file within `paths` that these commits touch, with the ref that led to its commit. */
  async function touched(options: string[], paths: string[]): Promise<{ path: string; ref: string }[] | undefined> {
    if (paths.length === 0) return [];
    const format = ["-z", "--name-only", "--no-renames", "--no-show-signature", "--root", "--format=%x01%S"];
    const { ok, text } = await git.attempt(["log", ...format, ...options, "--", ...paths.map(literal)]);
    const commits = text.split("\x01").map((commit) => records(commit.replace("\0\n", "\0")));
    return ok ? commits.flatMap(([ref = "", ...files]) => files.map((path) => ({ path, ref }))) : undefined;
  }

  const branches = ["--branches", `--exclude=origin/${LEDGER_BRANCH}`, "--remotes=origin"];
  // git knows the files of a root that is a symlink by their real paths.
  const { roots } = layout;
  const realRoots = roots.map((root) => attempt([], () => workingTree(repo.root).resolve(root)) ?? root);
  function asListed(path: string): string {
    const index = realRoots.findIndex((real) => path.startsWith(`${real}/`));
    return index < 0 ? path : roots[index] + path.slice(realRoots[index]?.length);
  }
  const [onDefault, elsewhere = []] = await Promise.all([
    touched([since, "--first-parent", "-m", tip], realRoots),
    touched([since, "--diff-filter=A", ...branches, "--not", tip], roots),
  ]);
  const added = elsewhere.filter(({ path }) => isTasksFile(path, layout));
  // A branch that was squashed into the default branch still adds its plan, also after that has been archived.
  const addedPaths = added.map(({ path }) => path);
  const merged = await touched([tip], addedPaths);
  const unmerged = added.filter(({ path }) => !merged?.some((each) => each.path === path));
  const atTips = await readBlobs(git, unmerged, ({ ref, path }) => `${ref}:${path}`).catch(() => []);
  return {
    changed: onDefault && new Set(onDefault.flatMap(({ path }) => planOf(asListed(path), layout) ?? [])),
    onBranches: new Map(
      unmerged.flatMap(({ path, ref }, index) => (atTips[index] ? [[planOf(path, layout) ?? "", ref] as const] : [])),
    ),
  };
}
