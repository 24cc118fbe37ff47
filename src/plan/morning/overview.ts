// The runs side by side: what the queue says of each, the order to merge in, and each night's score.
import type { Run, Score, State, StatusReport } from "../../generated/schemas.ts";
import type { Entry } from "../../model/entry.ts";
import type { Worker } from "../../model/worker.ts";
import type { Existing } from "../existing.ts";
import { buildQueue } from "../queue/queue.ts";
import { backlogOf } from "../queue/work.ts";
import { reconcileOf } from "../replay.ts";
import type { Delivery, RunFacts, Sighting } from "./facts.ts";
import { isFresh, runsOf, type Thread, threadsOf } from "./focus.ts";
import { planMerges } from "./merges.ts";
import type { Habits } from "./next.ts";
import { describeRun } from "./run.ts";
import { stateOf } from "./sighting.ts";
import { byUrgency, SCORED } from "./standing.ts";
import { runState } from "./state.ts";

/** The world as the morning has read it. The maps go by PRD. */
export interface Morning {
  existing: Existing;
  threads: Thread[];
  deliveries: Map<string, Delivery>;
  sightings: Map<string, Sighting>;
  /** The tracker was not read, so nothing is known of the PRDs or of the results that are kept there. */
  trackerUnread: boolean;
  offline: boolean;
  worker: Worker;
  habits: Habits;
  now: number;
}

function factsOf(morning: Morning): RunFacts[] {
  const { existing, threads, deliveries, sightings, trackerUnread, offline, worker, now } = morning;
  const backlog = backlogOf(existing, worker);
  const queue = new Map(buildQueue(existing, worker, now).map((queued) => [queued.id, queued]));
  const parents = new Map(existing.prds.map((prd) => [prd.id, prd]));
  // With claims in the ledger, the next booking records the runs of afk's own workers. Only what it leaves is urged.
  const canWait = (run: Entry) =>
    existing.claims === "ledger" && run.assignment && (run.phase === "ended" || run.missed) && isFresh(run, now);
  const isRecordable = (run: Entry) =>
    !run.reconciled && !canWait(run) && typeof reconcileOf(run, { existing, now }) === "object";
  return threads.map((thread): RunFacts => {
    const { entry } = thread;
    const [prd, queued, sighting] = [parents.get(entry.id), queue.get(entry.id), sightings.get(entry.id)];
    const delivery = deliveries.get(entry.id) ?? {};
    const progress = backlog.progress(entry.id);
    const work = prd && delivery.pull?.state === "open" ? backlog.workOf(prd) : undefined;
    const isUnknown = trackerUnread && !entry.assignment && !entry.outcome && (entry.slot ?? now) < now;
    const state = isUnknown ? "unknown" : stateOf(entry, sighting, delivery, now);
    const isSilent = (state === "missed" || state === "stuck") && !entry.outcome && !entry.missed && !sighting;
    const isStale = offline && isSilent && !entry.reconciled;
    const isOver = !isUnknown && !isStale && state !== "waiting";
    // A new result is shown even where its PRD has been closed since, and so is a claim that only a person can free.
    const isNews = !entry.reconciled && (isFresh(entry, now) || entry.phase === "working");
    const asked = entry.questions.map(({ question }) => ({ entry, question }));
    return {
      ...thread,
      ...delivery,
      state,
      isStale,
      trail: progress?.trail,
      prd,
      sighting,
      halts: trackerUnread
        ? asked.filter(() => entry.answers.length === 0 && !entry.dismissed)
        : (progress?.halts.filter((halt) => runsOf(thread).some(({ path }) => path === halt.entry.path)) ?? []),
      finished: !isNews && (progress?.finished ?? (!trackerUnread && existing.isCurrent)),
      built: existing.delivered?.branches.get(delivery.branch ?? ""),
      dropped: existing.delivered?.dropped?.get(delivery.branch ?? ""),
      comments: work?.reviews.length || undefined,
      bookable: queued?.queueable ? queued.todo : undefined,
      reconcilable: (isOver ? runsOf(thread) : thread.earlier).some(isRecordable),
    };
  });
}

interface Overview {
  /** Most urgent first. */
  runs: Run[];
  mergeOrder: string[];
  /** The PRDs whose run waits for `afk reconcile`. */
  reconcilable: Set<string>;
}

export function overviewOf(morning: Morning): Overview {
  const facts = factsOf(morning);
  const describe = (run: RunFacts) => describeRun(run, morning.habits, morning.now);
  const { order, after } = planMerges(facts, (run) => describe(run).standing === "ready");
  const place = ({ prd }: Run) => order.indexOf(prd);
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
export function scoreOf(night: string, all: Entry[], described: Run[], now: number): StatusReport["nights"][number] {
  const score: Score = { toMerge: 0, needYou: 0, missed: 0, underWay: 0, booked: 0, over: 0, halted: 0, unknown: 0 };
  for (const { entry } of threadsOf(all.filter((run) => run.night === night))) {
    const run = described.find((each) => each.night === night && each.prd === entry.id);
    score[run && run.standing !== "settled" ? SCORED[run.standing] : SETTLED[run?.state ?? runState(entry, now)]]++;
  }
  return { night, score };
}
