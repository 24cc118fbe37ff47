// A PRD as the ledger and GitHub amend it.

import { asksOfAll, haltsOf, type RecordedHalt, wasEdited } from "../../history/halts.ts";
import type { PrdHistory } from "../../history/prd.ts";
import type { Entry } from "../../model/entry.ts";
import { idKey, type Prd, type Slice } from "../../model/prd.ts";
import type { Worker } from "../../model/worker.ts";

export interface PrdProgress {
  history: PrdHistory;
  halts: RecordedHalt[];
  /** Nothing of it is open, and nothing waits to be merged. */
  finished: boolean;
  /** A slice that a run has finished is closed in it, and one that waits for an answer is not ready. */
  prd: Prd;
}

/** A slice that a person has rewritten since it was merged is new work. Ticking its boxes is no rewrite. */
function isMerged(slice: Slice, { merged }: PrdHistory): boolean {
  const run = merged.get(idKey(slice.id));
  return run !== undefined && (slice.looksFinished === true || !wasEdited(slice, run));
}

/** Where a run had only slices to do, its question about the whole PRD is about each of them, until one is edited. */
const holdsAllSlices = (run: Entry, { slices }: Prd): boolean =>
  asksOfAll(run) &&
  (run.assignment?.todo ?? []).every((code) => code === "slices") &&
  !slices.some((slice) => wasEdited(slice, run));

export function progressOf(parent: Prd, history: PrdHistory, worker: Worker): PrdProgress {
  const { runs, open, mergedInto } = history;
  const wasMerged = (slice: Slice) => worker.own && isMerged(slice, history);
  const isOnBranch = (slice: Slice) => worker.own && open?.slices.has(idKey(slice.id));
  const isDone = parent.slices.length > 0 && parent.slices.every((slice) => !slice.open || wasMerged(slice));
  const finished = parent.role === "closed" || (isDone && !open?.pull && !mergedInto);
  const halts = finished ? [] : haltsOf(parent, runs);
  const waits = (slice: Slice) =>
    halts.some((halt) => !halt.answer && (halt.slice ? halt.slice === slice : holdsAllSlices(halt.entry, parent)));
  const slices = parent.slices.map((slice): Slice => {
    if (wasMerged(slice) || isOnBranch(slice)) return { ...slice, open: false, ready: false };
    return waits(slice) ? { ...slice, ready: false } : slice;
  });
  return { history, halts, finished, prd: { ...parent, slices } };
}
