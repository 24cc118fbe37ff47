// What all the runs of a PRD have left: in the default branch, and on the branch that its next run would go on with.

import { memo } from "../core/memo.ts";
import type { Entry } from "../model/entry.ts";
import type { Pull } from "../model/pull.ts";
import type { Existing } from "../plan/existing.ts";
import { heldSlices } from "./branch-slices.ts";
import { type RunRecord, recorder } from "./record.ts";
import { startedRuns } from "./runs.ts";

/** A branch that holds work which is neither merged nor turned down. */
export interface OpenBranch extends Pick<RunRecord, "pull" | "beneath"> {
  branch: string;
  /** The runs that worked on it, oldest first. */
  runs: Entry[];
  /** The slices that it holds, by key. */
  slices: Map<string, string>;
}

export interface PrdHistory {
  /** Those that a worker started, oldest first. */
  runs: Entry[];
  /** The run that closed each merged slice, by the slice's key. */
  merged: Map<string, Entry>;
  /** The open PR of another PRD, into which one of its own was merged. */
  mergedInto?: Pull;
  /** Its latest run's PR was closed unmerged, or was merged into a branch that will not be merged. */
  turnedDown?: boolean;
  open?: OpenBranch;
  /** The branches whose PR was merged or closed. A fresh build needs another name. */
  usedBranches: Set<string>;
}

const isOver = ({ pull }: RunRecord): boolean => pull !== undefined && pull.state !== "open";

function openBranchOf(records: RunRecord[], used: Set<string>): OpenBranch | undefined {
  const { branch, pull, beneath, built, dropped } = records.findLast((record) => record.branch) ?? {};
  const isOpen = branch && (pull ? pull.state === "open" : built && !used.has(branch));
  if (!isOpen) return undefined;
  const onBranch = records.filter((record) => record.branch === branch && !isOver(record));
  // Where the branch was deleted and built again, what the runs before that closed is gone.
  const lastBuild = onBranch.findLastIndex(({ entry }) => entry.assignment?.todo.length === 0);
  const runs = onBranch.slice(Math.max(0, lastBuild)).map(({ entry }) => entry);
  return { branch, pull, beneath, runs, slices: heldSlices(runs, { built, dropped }) };
}

function historyOf(records: RunRecord[]): PrdHistory {
  const usedBranches = new Set(records.filter(isOver).flatMap(({ branch }) => branch ?? []));
  const merged = records.filter((record) => isOver(record) && !record.turnedDown);
  const closedBy = ({ entry, dropped }: RunRecord) => [...heldSlices([entry], { dropped }).keys()];
  return {
    runs: records.map(({ entry }) => entry),
    merged: new Map(merged.flatMap((record) => closedBy(record).map((key) => [key, record.entry] as const))),
    mergedInto: records.findLast((record) => record.mergedInto)?.mergedInto,
    turnedDown: records.at(-1)?.turnedDown,
    open: openBranchOf(records, usedBranches),
    usedBranches,
  };
}

/**
 * By slice, the PRD whose run closed it. On GitHub a slice that is still open when its parent is closed stands as a PRD
 * of its own, under the same number.
 */
export function formerParents(existing: Pick<Existing, "entries" | "past" | "claims">): Map<string, string> {
  const runs = existing.claims.shared ? [...startedRuns(existing).values()].flat() : [];
  return new Map(runs.flatMap(({ id, closed }) => closed.map((slice) => [slice, id] as const)));
}

/** Looks up each PRD's history. Where GitHub was not asked, nothing is known to be merged or open. */
export function historiesIn(existing: Existing): (prd: string) => PrdHistory {
  const [started, parents, none] = [startedRuns(existing), formerParents(existing), historyOf([])];
  const recordOf = recorder(existing, existing.delivered);
  const own = memo((prd: string) => historyOf(started.get(prd)?.map(recordOf) ?? []));
  return (prd) => {
    if (started.has(prd)) return own(prd);
    const { merged, mergedInto } = own(parents.get(prd) ?? "");
    return { ...none, merged, mergedInto };
  };
}
