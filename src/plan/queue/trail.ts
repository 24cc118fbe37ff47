// What the earlier runs of a PRD have left: in the default branch, and on a branch that is still in play.
import { runsIn } from "../../ledger/ledger.ts";
import { type Entry, workerStarted } from "../../model/entry.ts";
import { fingerprintOf, idKey, type Slice, sameId } from "../../model/prd.ts";
import { canBeResult, type Pull } from "../../model/pull.ts";
import type { Delivered, Existing } from "../existing.ts";
import { pullNumber } from "../morning/names.ts";

/** A branch that holds work which is neither merged nor turned down. */
export interface Line {
  branch: string;
  pull?: Pull;
  /** The runs that worked on it, oldest first. */
  runs: Entry[];
  /** The keys of the slices that it holds. */
  slices: Set<string>;
}

export interface Trail {
  /** Those that a worker started, oldest first. */
  runs: Entry[];
  /** The run that closed each merged slice, by the slice's key. */
  merged: Map<string, Entry>;
  line?: Line;
  /** The branches whose PR was merged or closed. A fresh build needs another name. */
  spent: Set<string>;
}

const NO_TRAIL: Trail = { runs: [], merged: new Map(), spent: new Set() };

/** The PR that the run names, or else the first of its branch that was not over before the run. */
export function pullOfRun({ pr, assignment, slot = 0 }: Entry, pulls: Pull[]): Pull | undefined {
  const number = pullNumber(pr);
  const own = pulls.filter(canBeResult);
  if (number !== undefined) return own.find((pull) => pull.number === number);
  return own
    .filter(
      (pull) =>
        pull.branch === assignment?.branch && (pull.state === "open" || (pull.mergedAt ?? pull.createdAt) >= slot),
    )
    .sort((a, b) => a.createdAt - b.createdAt)[0];
}

/** Whether a person has changed the slice, or commented on it, since this run was given it. */
export function wasEdited(slice: Slice, { fingerprints = {} }: Entry): boolean {
  const [, given] = Object.entries(fingerprints).find(([id]) => sameId(id, slice.id)) ?? [];
  return given !== undefined && given !== fingerprintOf(slice);
}

function trailOf(runs: Entry[], { pulls, branches }: Delivered): Trail {
  const traced = runs.map((run) => {
    const pull = pullOfRun(run, pulls);
    return { run, pull, branch: pull?.branch ?? run.assignment?.branch };
  });
  const trail: Trail = { runs, merged: new Map(), spent: new Set() };
  for (const { run, pull } of traced) {
    if (pull && pull.state !== "open") trail.spent.add(pull.branch);
    if (pull?.state === "merged") for (const id of run.closed) trail.merged.set(idKey(id), run);
  }

  const { branch, pull } = traced.findLast((each) => each.branch) ?? {};
  const isInPlay = branch && (pull ? pull.state === "open" : branches.has(branch) && !trail.spent.has(branch));
  if (!isInPlay) return trail;
  const onLine = traced
    .filter((each) => each.branch === branch && (each.pull?.state ?? "open") === "open")
    .map(({ run }) => run);
  // A worker that died recorded nothing, but its commits name their slices.
  const slices = [...onLine.flatMap(({ closed }) => closed), ...(branches.get(branch) ?? [])];
  return { ...trail, line: { branch, pull, runs: onLine, slices: new Set(slices.map(idKey)) } };
}

export function startedRuns(existing: Pick<Existing, "entries" | "past">): Map<string, Entry[]> {
  const byPrd = new Map<string, Entry[]>();
  for (const run of runsIn(existing).filter(workerStarted)) if (!byPrd.get(run.id)?.push(run)) byPrd.set(run.id, [run]);
  return byPrd;
}

/** Looks up each PRD's trail. Where GitHub was not asked, nothing is known to be merged or in play. */
export function trailsIn(existing: Existing): (prd: string) => Trail {
  const started = startedRuns(existing);
  const trails = new Map<string, Trail>();
  return (prd) => {
    const runs = started.get(prd);
    if (!runs) return NO_TRAIL;
    const trail = trails.get(prd) ?? (existing.delivered ? trailOf(runs, existing.delivered) : { ...NO_TRAIL, runs });
    trails.set(prd, trail);
    return trail;
  };
}
