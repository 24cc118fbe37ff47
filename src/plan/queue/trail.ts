// What the earlier runs of a PRD have left: in the default branch, and on a branch that is still in play.
import { runsIn } from "../../ledger/ledger.ts";
import { type Entry, workerStarted } from "../../model/entry.ts";
import { idKey } from "../../model/prd.ts";
import { canBeResult, type Pull } from "../../model/pull.ts";
import type { Claims, Delivered, Existing } from "../existing.ts";
import { pullNumber } from "../morning/names.ts";

/** A branch that holds work which is neither merged nor turned down. */
export interface Line {
  branch: string;
  pull?: Pull;
  /** The newest PR of the branch that its PR targets, where that is another run's branch. */
  beneath?: Pull;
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
  /** The open PR of another PRD, into which its own was merged. */
  carrier?: Pull;
  /** Its latest PR was closed unmerged, or was merged into one that was. */
  turnedDown?: boolean;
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

/** The PRs of the branch that this one targets, oldest first. None unless a run made that branch. */
type Beneath = (pull: Pull) => Pull[];

export const beneathAmong =
  (pulls: Pull[], ofRuns: Set<string>): Beneath =>
  ({ base }) =>
    (ofRuns.has(base) ? pulls : [])
      .filter((pull) => pull.branch === base && canBeResult(pull))
      .sort((a, b) => a.createdAt - b.createdAt);

/** The PR that decides what becomes of this one's work. Undefined where that went into a branch that leads nowhere. */
export function deciderOf(pull: Pull, beneath: Beneath): Pull | undefined {
  const chain = new Set([pull]);
  let last: Pull | undefined;
  for (const each of chain) {
    const below = each.state === "merged" ? beneath(each) : [];
    if (below.length === 0) return each;
    last = below.find(({ state, mergedAt = -1 }) => state === "open" || mergedAt >= (each.mergedAt ?? 0));
    if (last) chain.add(last);
  }
  return last;
}

interface Traced {
  run: Entry;
  pull?: Pull;
  branch?: string;
}

/** The slices that the run closed, less those that a person has taken off its branch. */
const keptOf = ({ closed }: Entry, branch: string, { dropped }: Delivered): string[] =>
  closed.filter((id) => !dropped?.get(branch)?.includes(id));

function lineOf(traced: Traced[], spent: Set<string>, delivered: Delivered, beneath: Beneath): Line | undefined {
  const { branches } = delivered;
  const { branch, pull } = traced.findLast((each) => each.branch) ?? {};
  const isInPlay = branch && (pull ? pull.state === "open" : branches.has(branch) && !spent.has(branch));
  if (!isInPlay) return undefined;
  const onBranch = traced
    .filter((each) => each.branch === branch && (each.pull?.state ?? "open") === "open")
    .map(({ run }) => run);
  // Where the branch was deleted and built again, what the runs before that closed is gone.
  const lastBuild = onBranch.findLastIndex(({ assignment }) => assignment?.todo.length === 0);
  const runs = onBranch.slice(Math.max(0, lastBuild));
  // A worker that died recorded nothing, but its commits name their slices.
  const slices = [...runs.flatMap((run) => keptOf(run, branch, delivered)), ...(branches.get(branch) ?? [])];
  return { branch, pull, beneath: pull && beneath(pull).at(-1), runs, slices: new Set(slices.map(idKey)) };
}

function trailOf(runs: Entry[], delivered: Delivered, beneath: Beneath): Trail {
  const traced = runs.map((run): Traced => {
    const pull = pullOfRun(run, delivered.pulls);
    return { run, pull, branch: pull?.branch ?? run.assignment?.branch };
  });
  const trail: Trail = { runs, merged: new Map(), spent: new Set() };
  for (const { run, pull } of traced) {
    trail.turnedDown = false;
    if (!pull || pull.state === "open") continue;
    trail.spent.add(pull.branch);
    const decider = deciderOf(pull, beneath);
    trail.turnedDown = !decider || decider.state === "closed";
    if (!trail.turnedDown) for (const id of keptOf(run, pull.branch, delivered)) trail.merged.set(idKey(id), run);
    if (decider?.state === "open") trail.carrier = decider;
  }
  return { ...trail, line: lineOf(traced, trail.spent, delivered, beneath) };
}

export function startedRuns(existing: Pick<Existing, "entries" | "past">): Map<string, Entry[]> {
  const byPrd = new Map<string, Entry[]>();
  for (const run of runsIn(existing).filter(workerStarted)) if (!byPrd.get(run.id)?.push(run)) byPrd.set(run.id, [run]);
  return byPrd;
}

/** The branches that these runs were given. */
export const branchesOf = (started: Map<string, Entry[]>): Set<string> =>
  new Set([...started.values()].flat().flatMap(({ assignment }) => assignment?.branch ?? []));

/**
 * By slice, the PRD whose run closed it. On GitHub a slice that is still open when its parent is closed stands as a PRD
 * of its own, under the same number.
 */
export const formerParents = (started: Map<string, Entry[]>, claims: Claims): Map<string, string> =>
  new Map(
    claims === "shared"
      ? [...started.values()].flat().flatMap(({ id, closed }) => closed.map((slice) => [slice, id] as const))
      : [],
  );

/** Looks up each PRD's trail. Where GitHub was not asked, nothing is known to be merged or in play. */
export function trailsIn(existing: Existing): (prd: string) => Trail {
  const { delivered } = existing;
  const started = startedRuns(existing);
  const beneath = beneathAmong(delivered?.pulls ?? [], branchesOf(started));
  const trails = new Map<string, Trail>();
  const parents = formerParents(started, existing.claims);

  function own(prd: string): Trail | undefined {
    const runs = started.get(prd);
    if (runs && !trails.has(prd))
      trails.set(prd, delivered ? trailOf(runs, delivered, beneath) : { ...NO_TRAIL, runs });
    return trails.get(prd);
  }
  function inherited(prd: string): Trail | undefined {
    const ofParent = own(parents.get(prd) ?? "");
    return ofParent && { ...NO_TRAIL, merged: ofParent.merged, carrier: ofParent.carrier };
  }
  return (prd) => own(prd) ?? inherited(prd) ?? NO_TRAIL;
}
