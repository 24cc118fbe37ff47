// A PRD as the ledger and GitHub amend it.
import type { Entry } from "../../model/entry.ts";
import { idKey, type Prd, type Slice } from "../../model/prd.ts";
import type { Worker } from "../../model/worker.ts";
import { asksOfAll, type Halt, haltsOf, wasEdited } from "./halts.ts";
import type { Trail } from "./trail.ts";

export interface Progress {
  trail: Trail;
  halts: Halt[];
  /** Nothing of it is open, and nothing waits to be merged. */
  finished: boolean;
  /** A slice that a run has finished is closed in it, and one that waits for an answer is not ready. */
  prd: Prd;
}

const isOpen = ({ open }: Slice): boolean => open;

/** A slice that a person has rewritten since it was merged is new work. Ticking its boxes is no rewrite. */
function isMerged(slice: Slice, { merged }: Trail): boolean {
  const run = merged.get(idKey(slice.id));
  return run !== undefined && (slice.looksFinished === true || !wasEdited(slice, run));
}

/** Where a run had only slices to do, its question about the whole PRD is about each of them, until one is edited. */
const holdsAllSlices = (run: Entry, { slices }: Prd): boolean =>
  asksOfAll(run) &&
  (run.assignment?.todo ?? []).every((code) => code === "slices") &&
  !slices.some((slice) => wasEdited(slice, run));

export function progressOf(parent: Prd, trail: Trail, worker: Worker): Progress {
  const { runs, line, carrier } = trail;
  const isDone = (stillOpen: (slice: Slice) => boolean) => parent.slices.length > 0 && !parent.slices.some(stillOpen);
  if (runs.length === 0 && trail.merged.size === 0)
    return { trail, halts: [], finished: parent.role === "closed" || isDone(isOpen), prd: parent };

  const wasMerged = (slice: Slice) => worker.own && isMerged(slice, trail);
  const isOnLine = (slice: Slice) => worker.own && line?.slices.has(idKey(slice.id));
  const finished =
    parent.role === "closed" || (isDone((slice) => slice.open && !wasMerged(slice)) && !line?.pull && !carrier);
  const halts = finished ? [] : haltsOf(parent, runs);
  const waits = (slice: Slice) =>
    halts.some((halt) => !halt.answer && (halt.slice ? halt.slice === slice : holdsAllSlices(halt.entry, parent)));
  const slices = parent.slices.map((slice): Slice => {
    if (wasMerged(slice) || isOnLine(slice)) return { ...slice, open: false, ready: false };
    return waits(slice) ? { ...slice, ready: false } : slice;
  });
  return { trail, halts, finished, prd: { ...parent, slices } };
}
