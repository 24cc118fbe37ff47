// What a run of a PRD would do, given all that earlier runs have left.
import { once } from "../../core/once.ts";
import { branchName } from "../../model/branch.ts";
import type { Work } from "../../model/job.ts";
import { idKey, type Prd, type Slice } from "../../model/prd.ts";
import type { Worker } from "../../model/worker.ts";
import type { Existing } from "../existing.ts";
import { mendsFor } from "./follow-up.ts";
import { type Halt, haltsOf } from "./halts.ts";
import { type Trail, trailsIn, wasEdited } from "./trail.ts";

/** A PRD as the ledger and GitHub amend it. */
export interface Progress {
  trail: Trail;
  halts: Halt[];
  /** Nothing of it is open, and nothing waits to be merged. */
  finished: boolean;
  /** A slice that a run has finished is closed in it, and one that waits for an answer is not ready. */
  prd: Prd;
}

function progressOf(parent: Prd, trail: Trail, worker: Worker): Progress {
  const { runs, merged, line } = trail;
  // A slice that a person has rewritten since it was merged is new work.
  const isMerged = (slice: Slice) => {
    const run = worker.own && merged.size > 0 && merged.get(idKey(slice.id));
    return run && !wasEdited(slice, run);
  };
  const isDone = parent.slices.length > 0 && parent.slices.every((slice) => !slice.open || isMerged(slice));
  const finished = parent.role === "closed" || (isDone && !line?.pull);
  if (runs.length === 0) return { trail, halts: [], finished, prd: parent };

  const halts = finished ? [] : haltsOf(parent, runs);
  const slices = parent.slices.map((slice): Slice => {
    if (isMerged(slice) || (worker.own && line?.slices.has(idKey(slice.id))))
      return { ...slice, open: false, ready: false };
    return halts.some((halt) => halt.slice === slice && !halt.answer) ? { ...slice, ready: false } : slice;
  });
  return { trail, halts, finished, prd: { ...parent, slices } };
}

/** The branch that the PRD's next run works on. A PR that was merged or closed is not revived. */
function branchOf(prd: Prd, { line, spent }: Trail): string {
  if (line) return line.branch;
  const name = branchName(prd);
  let branch = name;
  for (let attempt = 2; spent.has(branch); attempt++) branch = `${name}-${attempt}`;
  return branch;
}

export interface Backlog {
  /** Undefined where the tracker does not have it. */
  progress(prd: string): Progress | undefined;
  progressOf(prd: Prd): Progress;
  /** The PRDs that block it and are not finished, without those that another of them waits for anyway. */
  basesOf(prd: Prd): string[];
  /** What a run would do if it started now. A booking that has not started makes no difference. */
  workOf(prd: Prd, note?: string): Work;
}

export function backlogOf(existing: Existing, worker: Worker): Backlog {
  const trailOf = trailsIn(existing);
  const known = new Map<Prd, Progress>();
  const parents = once(() => new Map(existing.prds.map((prd) => [prd.id, prd])));

  function progressFor(parent: Prd): Progress {
    const progress = known.get(parent) ?? progressOf(parent, trailOf(parent.id), worker);
    known.set(parent, progress);
    return progress;
  }
  function progress(id: string): Progress | undefined {
    const parent = parents().get(id);
    return parent && progressFor(parent);
  }
  const blockersOf = (prd: Prd | undefined): string[] =>
    prd?.blockers.flatMap((blocker) => (blocker.kind === "prd" && !progress(blocker.id)?.finished ? blocker.id : [])) ??
    [];

  function basesOf(prd: Prd): string[] {
    const direct = [...new Set(blockersOf(prd))];
    if (direct.length < 2) return direct;
    const beneath = new Set(direct.flatMap((id) => blockersOf(parents().get(id))));
    for (const id of beneath) for (const next of blockersOf(parents().get(id))) beneath.add(next);
    const top = direct.filter((id) => !beneath.has(id));
    return top.length > 0 ? top : direct;
  }

  function afterOf(parent: Prd, { line }: Trail): Work["after"] {
    const prd = line ? line.runs[0]?.assignment?.after : basesOf(parent)[0];
    if (prd === undefined) return undefined;
    const [base, trail] = [parents().get(prd), trailOf(prd)];
    const built = trail.runs.findLast(({ assignment }) => assignment)?.assignment?.branch;
    const branch = line || !base ? built : branchOf(base, trail);
    return branch === undefined ? undefined : { prd, branch };
  }

  function workOf(parent: Prd, note?: string): Work {
    const { trail, halts, prd } = progressFor(parent);
    const answers = halts.flatMap(({ answer }) => answer ?? []);
    const build: Work = { kind: "build", todo: [], prd, branch: "", failedChecks: [], reviews: [], answers, note };
    if (!worker.own) return build;
    const work = { ...build, branch: branchOf(prd, trail), after: afterOf(parent, trail) };
    const { line } = trail;
    if (!line) return work;

    const { pull, runs } = line;
    const state = pull && existing.delivered?.states.get(pull.number);
    const mends = state ? mendsFor(state, runs, note) : work;
    // A branch with no PR needs one more run even where every slice is on it, since that run opens the PR.
    const hasSlices = worker.forecast(prd).order.length > 0 || (!pull && !halts.some(({ answer }) => !answer));
    return {
      ...work,
      ...mends,
      kind: "follow-up",
      pull,
      todo: [...mends.todo, ...(hasSlices ? (["slices"] as const) : [])],
    };
  }

  return { progress, progressOf: progressFor, basesOf, workOf };
}
