// Which slices a branch holds. The ledger says what a run built, but a person may have taken it off or squashed it since.
import type { BranchCommit, Branches } from "../git/branches.ts";
import type { Entry } from "../model/entry.ts";
import { idKey, sameId } from "../model/prd.ts";

/** What origin shows of a branch. */
export interface BranchSlices {
  /** The slices that its commits name. Undefined where it has no commits. */
  built?: string[];
  /** The slices that a run closed on it, and that a person has taken off again. */
  dropped?: string[];
}

/** By key, the slices that these runs' branch holds. A worker that died recorded none, but its commits name them. */
export function heldSlices(runs: Entry[], { built = [], dropped = [] }: BranchSlices): Map<string, string> {
  const held = new Map([...runs.flatMap(({ closed }) => closed), ...built].map((id) => [idKey(id), id]));
  for (const id of dropped) held.delete(idKey(id));
  return held;
}

const valuesOf = (key: string, text: string): string[] =>
  [...text.matchAll(new RegExp(`^[ \\t]*${key}:[ \\t]*(\\S.*)`, "gm"))].map(([, value = ""]) => value.trim());

/**
 * The PRD's slices that the commit's trailers name, also in the middle of a squashed message. A stacked branch holds
 * the commits of its base too, whose slices have the same ids, so `Afk-Prd` must stand in the same paragraph.
 */
const slicesOf = ({ message }: BranchCommit, prd: string): string[] =>
  message
    .split(/\n\s*\n/)
    .filter((paragraph) => valuesOf("Afk-Prd", paragraph).some((id) => sameId(id, prd)))
    .flatMap((paragraph) => valuesOf("Afk-Slice", paragraph));

/** Leaves out the commits that `git revert` has undone. `commits` are newest first. */
function unreverted(commits: BranchCommit[]): BranchCommit[] {
  const reverted = new Set<string>();
  return commits.filter(({ id, message }) => {
    if (reverted.has(id)) return false;
    for (const [, undone = ""] of message.matchAll(/This reverts commit (\w{40,})/g)) reverted.add(undone);
    return true;
  });
}

export const namedSlices = (commits: BranchCommit[], prd: string): string[] =>
  unreverted(commits).flatMap((commit) => slicesOf(commit, prd));

const includes = (ids: string[], slice: string): boolean => ids.some((id) => sameId(id, slice));

/** A worker's own commit holds only the slice that it names. One that a person made or rewrote may hold others. */
const mayBeSquash = ({ message, parents, isRewritten }: BranchCommit): boolean =>
  parents.length < 2 && (isRewritten || valuesOf("Afk-Prd", message).length === 0);

/**
 * Whether `tip` has most of the lines that the slice's commit changed and that lasted to the end of its run.
 * Undefined where origin no longer has that commit, or the run recorded none.
 */
async function keepsWork(tip: string, slice: string, { id, checked }: Entry, origin: Branches) {
  if (!checked) return undefined;
  const built = (await origin.history(checked))?.find((commit) => includes(slicesOf(commit, id), slice));
  const parent = built?.parents[0];
  if (!parent) return undefined;
  const since = (commit: string) => origin.changes(parent, commit);
  const [made, delivered, present] = await Promise.all([since(built.id), since(checked), since(tip)]);
  const work = [...made].filter((change) => delivered.has(change));
  return work.length === 0 || work.filter((change) => present.has(change)).length > work.length / 2;
}

/** The slices that these runs of one PRD closed, and that a person has since taken off. `commits` lead to `tip`. */
export async function droppedSlices(runs: Entry[], tip: string, commits: BranchCommit[], origin: Branches) {
  const dropped: string[] = [];
  const closedBy = new Map(runs.flatMap((run) => run.closed.map((slice) => [slice, run] as const)));
  for (const [slice, run] of closedBy) {
    if (includes(namedSlices(commits, run.id), slice)) continue;
    const isReverted = commits.some((commit) => includes(slicesOf(commit, run.id), slice));
    const isKept = (await keepsWork(tip, slice, run, origin)) ?? (!isReverted && commits.some(mayBeSquash));
    if (!isKept) dropped.push(slice);
  }
  return dropped;
}
