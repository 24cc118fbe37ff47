// A markdown tracker lives in the clone. Only afk edits it there.
import { mkdirSync, renameSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { AfkError } from "../../core/diagnostics.ts";
import { workingTree } from "../../git/files.ts";
import type { Slice } from "../../model/prd.ts";
import { closeSlice } from "../../trackers/markdown/close.ts";
import { ROOT } from "../../trackers/markdown/layout.ts";
import { takeOwnEdits } from "../clone/changes.ts";
import { restore } from "../clone/tree.ts";
import type { Run } from "../context.ts";

const isMarkdown = ({ request }: Run): boolean => request.settings.tracker === "markdown";

/** Tells the tracker's paths from the rest. Call it before the agent's turn. `except` are files in conflict. */
export function trackerPaths(run: Run, except: string[] = []): (path: string) => boolean {
  if (!isMarkdown(run)) return () => false;
  const roots = [ROOT];
  try {
    roots.push(workingTree(run.clone.root).resolve(ROOT));
  } catch {
    // It is a link out of the clone, so no path in the clone is behind it.
  }
  return (path) => !except.includes(path) && roots.some((root) => `${path}/`.startsWith(`${root}/`));
}

/** Returns the paths that it changed. Each is resolved first, which throws for a link out of the clone. */
function writeClosing({ clone: { root }, ports }: Run, slice: Slice): string[] {
  const files = workingTree(root);
  const placeOf = (path: string) => join(files.resolve(dirname(path)), basename(path));
  const { edits, moves } = closeSlice(files, slice, ports.labels);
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
export async function closeInTracker(run: Run, slice: Slice, tree: string): Promise<string> {
  if (!isMarkdown(run)) return tree;
  try {
    return await takeOwnEdits(run.clone, writeClosing(run, slice));
  } catch (error) {
    if (!(error instanceof AfkError)) throw error;
    run.log.step(`slice ${slice.id}: its file stays as it is: ${error.message}`);
    await restore(run.clone, tree);
    return tree;
  }
}
