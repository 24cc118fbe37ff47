import { readEnds } from "../../git/blobs.ts";
import { gitFailure, records } from "../../git/git.ts";
import { changedPaths } from "../../git/objects.ts";
import { takeOwnEdits } from "./changes.ts";
import type { Clone } from "./clone.ts";
import { commitOf } from "./commits.ts";

export interface Merge {
  parents: [ours: string, theirs: string];
  /** With git's conflict markers in it. */
  tree: string;
  conflicts: string[];
}

/**
 * Merges `theirs` into the files of `ours`, and commits nothing. `squashed` are commits whose changes `theirs` has
 * without their history. They are merged as if it had that history too, or each of their lines could conflict.
 */
export async function startMerge(clone: Clone, ours: string, theirs: string, squashed: string[] = []): Promise<Merge> {
  const { git } = clone;
  const other = squashed.length > 0 ? await commitOf(clone, `${theirs}^{tree}`, [theirs, ...squashed]) : theirs;
  const merged = await git.attempt(["merge", "--no-commit", "--no-ff", other]);
  const unmerged = merged.ok ? [] : records(await git.run(["ls-files", "--unmerged", "-z", "--full-name"]));
  const conflicts = [...new Set(unmerged.map((row) => row.slice(row.indexOf("\t") + 1)))];
  if (!merged.ok && conflicts.length === 0) throw gitFailure("merge", merged);
  return { parents: [ours, theirs], tree: await takeOwnEdits(clone, conflicts), conflicts };
}

/** The tree that merging the two commits would give, or undefined where they conflict. No file is touched. */
export async function mergedTree({ git }: Clone, ours: string, theirs: string): Promise<string | undefined> {
  const merged = await git.attempt(["merge-tree", "--write-tree", "--no-messages", ours, theirs]);
  if (!/^[0-9a-f]{40,}$/m.test(merged.text)) throw gitFailure("merge-tree", merged);
  return merged.ok ? merged.text : undefined;
}

const SEARCHED_BYTES = 5 * 1024 * 1024;

const markersIn = (file: Buffer | undefined): number =>
  file?.toString("latin1").match(/^(?:<{7,}|>{7,}|\|{7,})(?: .*)?\r?$|^={7}\r?$/gm)?.length ?? 0;

/** The files of the tree that have more conflict markers than the two sides had of their own. */
export async function unresolved({ git }: Clone, { parents, tree: merged }: Merge, tree: string): Promise<string[]> {
  const changedSince = (from: string) => changedPaths(git, from, tree);
  // A file that differs from both sides is one that git or the agent has put together, under whatever name.
  const [ours = [], theirs = [], edited = []] = await Promise.all([...parents, merged].map(changedSince));
  const fromTheirs = new Set(theirs);
  const paths = [...new Set([...ours.filter((path) => fromTheirs.has(path)), ...edited])];
  const versions = await Promise.all(
    [tree, ...parents].map((side) => readEnds(git, paths, SEARCHED_BYTES, (path) => `${side}:${path}`)),
  );
  return paths.filter((_path, index) => {
    const [now = 0, inOurs = 0, inTheirs = 0] = versions.map((files) => markersIn(files[index]?.bytes));
    return now > inOurs + inTheirs;
  });
}
