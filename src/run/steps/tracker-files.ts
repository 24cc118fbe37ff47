// A tracker of files is part of the clone, and only afk edits it there.
import { mkdirSync, renameSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { AfkError } from "../../core/diagnostics.ts";
import { readBlobs } from "../../git/blobs.ts";
import { decodeExactly, workingTree } from "../../git/files.ts";
import type { Slice } from "../../model/prd.ts";
import { attempt } from "../../trackers/files/attempt.ts";
import type { Closing } from "../../trackers/tracker.ts";
import { mergeBase } from "../clone/branches.ts";
import { takeOwnEdits } from "../clone/changes.ts";
import type { Merge } from "../clone/merge.ts";
import { restore } from "../clone/tree.ts";
import type { Run } from "../context.ts";

/** Tells the tracker's paths from the rest. Call it before the agent's turn. `except` are files in conflict. */
export function trackerPaths(run: Run, except: string[] = []): (path: string) => boolean {
  const { files } = run.ports.tracker.deliver;
  if (!files) return () => false;
  const tree = workingTree(run.clone.root);
  // A folder that links out of the clone cannot be resolved, and no path in the clone is behind it.
  const places = files.folders.flatMap((folder) =>
    [folder, attempt([], () => tree.resolve(folder)) ?? folder].map((real) => ({ folder, real })),
  );
  return (path) =>
    !except.includes(path) &&
    places.some(
      ({ folder, real }) => `${path}/`.startsWith(`${real}/`) && files.owns(folder + path.slice(real.length)),
    );
}

/** Returns the paths that it changed. Each is resolved first, which throws for a link out of the clone. */
function writeClosing(root: string, { edits, moves }: Closing): string[] {
  const files = workingTree(root);
  const placeOf = (path: string) => join(files.resolve(dirname(path)), basename(path));
  const changed = edits.map(({ path }) => files.resolve(path));
  for (const { path, text } of edits) files.write(path, text);
  for (const move of moves) {
    const from = placeOf(move.from);
    mkdirSync(join(root, placeOf(dirname(move.to))), { recursive: true });
    const to = placeOf(move.to);
    renameSync(join(root, from), join(root, to));
    changed.push(from, to);
  }
  return changed;
}

/**
 * Closes the slice in the repo's own way, and returns the tree with that in it. A GitHub issue is closed by the PR.
 * Where the file cannot be edited the work still counts, since the commit and the ledger say that the slice is done.
 */
export async function closeInTracker(run: Run, slice: Slice, tree: string, left: string[]): Promise<string> {
  const { files } = run.ports.tracker.deliver;
  if (!files) return tree;
  const { root } = run.clone;
  try {
    return await takeOwnEdits(run.clone, writeClosing(root, files.close(workingTree(root), slice, left)));
  } catch (error) {
    if (!(error instanceof AfkError)) throw error;
    run.log.step(`slice ${slice.id}: its file stays as it is: ${error.message}`);
    await restore(run.clone, tree);
    return tree;
  }
}

/** Resolves the conflicts that the tracker can, such as a tick beside a person's edit. The rest are the agent's. */
export async function resolveInTracker(run: Run, merge: Merge): Promise<Merge> {
  const { clone } = run;
  const resolve = run.ports.tracker.deliver.files?.merge;
  if (!resolve) return merge;
  const commits = [await mergeBase(clone, ...merge.parents), ...merge.parents];
  const resolved: string[] = [];
  for (const path of merge.conflicts.filter(trackerPaths(run))) {
    const blobs = await readBlobs(clone.git, commits, (commit) => `${commit}:${path}`);
    const [base, ours, theirs] = blobs.map((blob) => blob && attempt([], () => decodeExactly(path, blob)));
    if (!ours || !theirs) continue;
    // A stacked branch may have got the file as a copy, so that the common ancestor has an older one or none.
    const text = (base && resolve({ base, ours, theirs })) ?? resolve({ base: theirs, ours, theirs });
    if (text) resolved.push(...writeClosing(clone.root, { edits: [{ path, text }], moves: [] }));
  }
  if (resolved.length === 0) return merge;
  const conflicts = merge.conflicts.filter((path) => !resolved.includes(path));
  return { ...merge, tree: await takeOwnEdits(clone, resolved), conflicts };
}

/** The boxes that the branch leaves open in these slices, and those that are a person's. */
export const openBoxes = ({ clone, ports, progress }: Run, built: { id: string }[]) =>
  ports.tracker.deliver.files?.leftOpen?.(workingTree(clone.root), progress.work.prd, built);
