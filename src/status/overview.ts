// The runs side by side: what the queue says of each, the order to merge in, and each night's score.

import type { Score, ShownRun, State } from "../generated/schemas.ts";
import { isFresh, type LatestRun, latestRuns, runsOf } from "../history/runs.ts";
import { type Observation, observedState, runState } from "../history/state.ts";
import type { Entry } from "../model/entry.ts";
import { STANDINGS } from "../model/standing.ts";
import type { Worker } from "../model/worker.ts";
import type { Existing } from "../plan/existing.ts";
import { buildQueue } from "../plan/queue/queue.ts";
import { backlogOf } from "../plan/queue/work.ts";
import { reconcileOf } from "../plan/replay.ts";
import type { PushedWork, RunFacts } from "./facts.ts";
import { planMerges } from "./merges.ts";
import type { NextTerms } from "./next.ts";
import { describeRun } from "./run.ts";
import { byUrgency } from "./standing.ts";

/** All that status has read. The maps go by PRD. */
export interface Morning {
  existing: Existing;
  shown: LatestRun[];
  works: Map<string, PushedWork>;
  observations: Map<string, Observation>;
  /** The tracker was not read, so nothing is known of the PRDs or of the results that are kept there. */
  trackerUnread: boolean;
  offline: boolean;
  worker: Worker;
  nextTerms: NextTerms;
  now: number;
}

function factsOf(morning: Morning): RunFacts[] {
  const { existing, shown, works, observations, trackerUnread, offline, worker, now } = morning;
  const backlog = backlogOf(existing, worker);
  const queue = new Map(buildQueue(existing, worker, now).map((queued) => [queued.id, queued]));
  const parents = new Map(existing.prds.map((prd) => [prd.id, prd]));
  // With claims only in the ledger, the next booking records a run of afk's own workers, so nobody need reconcile it.
  const canWait = (run: Entry) =>
    !existing.claims.inTracker && run.assignment && (run.phase === "ended" || run.missed) && isFresh(run, now);
  const isRecordable = (run: Entry) =>
    !run.reconciled && !canWait(run) && typeof reconcileOf(run, { existing, now }) === "object";
  return shown.map((latest): RunFacts => {
    const { entry } = latest;
    const [prd, queued, observation] = [parents.get(entry.id), queue.get(entry.id), observations.get(entry.id)];
    const work = works.get(entry.id) ?? {};
    const progress = backlog.progress(entry.id);
    const next = prd && work.pull?.state === "open" ? backlog.workOf(prd) : undefined;
    const isUnknown = trackerUnread && !entry.assignment && !entry.outcome && (entry.slot ?? now) < now;
    const state = isUnknown ? "unknown" : observedState(entry, observation, work, now);
    const isDue = state === "missed" || state === "stuck" || (state === "waiting" && (entry.slot ?? now) < now);
    const isSilent = isDue && !entry.outcome && !entry.missed && !observation;
    const isStale = offline && isSilent && !entry.reconciled;
    const isOver = !isUnknown && !isStale && state !== "waiting";
    // A new result is shown even where its PRD has been closed since, and so is a claim that only a person can free.
    const isNews = !entry.reconciled && (isFresh(entry, now) || entry.phase === "working");
    const asked = entry.questions.map(({ question }) => ({ entry, question }));
    return {
      ...latest,
      ...work,
      state,
      isStale,
      prd,
      observation,
      halts: trackerUnread
        ? asked.filter(() => entry.answers.length === 0 && !entry.dismissed)
        : (progress?.halts.filter((halt) => runsOf(latest).some(({ path }) => path === halt.entry.path)) ?? []),
      finished: !isNews && (progress?.finished ?? (!trackerUnread && existing.isCurrent)),
      comments: next?.reviews.length || undefined,
      bookable: queued?.queueable ? queued.todo : undefined,
      reconcilable: (isOver ? runsOf(latest) : latest.earlier).some(isRecordable),
    };
  });
}

interface Overview {
  /** Most urgent first. */
  runs: ShownRun[];
  mergeOrder: string[];
  /** The PRDs whose run waits for `afk reconcile`. */
  reconcilable: Set<string>;
}

export function overviewOf(morning: Morning): Overview {
  const facts = factsOf(morning);
  const describe = (run: RunFacts) => describeRun(run, morning.nextTerms, morning.now);
  const { order, after } = planMerges(facts, (run) => describe(run).standing === "ready");
  const place = ({ prd }: ShownRun) => order.indexOf(prd);
  return {
    runs: facts
      .map((run) => describe({ ...run, after: after.get(run.entry.id) }))
      .sort((a, b) => (a.standing === b.standing && place(a) - place(b)) || byUrgency(a, b)),
    mergeOrder: order,
    reconcilable: new Set(facts.filter(({ reconcilable }) => reconcilable).map(({ entry }) => entry.id)),
  };
}

/** Where a run counts that needs nothing more. */
const SETTLED: Record<State, keyof Score> = {
  done: "over",
  halted: "halted",
  stuck: "halted",
  missed: "missed",
  running: "underWay",
  waiting: "booked",
  unknown: "unknown",
};

/** Counts every PRD of the night once. `described` are the runs of which more is known than the ledger says. */
export function scoreOf(night: string, all: Entry[], described: ShownRun[], now: number): Score {
  const score: Score = { toMerge: 0, needYou: 0, missed: 0, underWay: 0, booked: 0, over: 0, halted: 0, unknown: 0 };
  for (const { entry } of latestRuns(all.filter((run) => run.night === night))) {
    const run = described.find((each) => each.night === night && each.prd === entry.id);
    const state = run?.state ?? runState(entry, now);
    score[run && run.standing !== "settled" ? STANDINGS[run.standing].score : SETTLED[state]]++;
  }
  return score;
}
