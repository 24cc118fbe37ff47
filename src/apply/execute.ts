import { Outage } from "../core/diagnostics.ts";
import type { Change, Outcome, Plan, Revision } from "../generated/schemas.ts";
import type { Prd } from "../model/prd.ts";
import { clash } from "../model/slots.ts";
import { claimsInTracker } from "../trackers/tracker.ts";
import { cancel } from "./cancel.ts";
import { create, retire } from "./create.ts";
import { conclude, fail, startOutcome } from "./outcomes.ts";
import { LostRace } from "./placement.ts";
import { moveBack, mustStandDown, NOT_ARMED_NOTE, placementOf, recover, revise } from "./revise.ts";
import { disarmRoutine, type Effects, type NightJob, pushEntries } from "./steps.ts";
import { verify } from "./verify.ts";

interface Task<C extends Change = Change> {
  change: C;
  outcome: Outcome;
}

const isRevision = (task: Task): task is Task<Revision> =>
  task.change.action === "move" || task.change.action === "repair";
const isOpen = ({ outcome }: Task) => outcome.result === "unfinished";

function armedRoutines(changes: Change[]): Map<string, number> {
  const leaving = changes.flatMap((change): { trigger?: string; armedAt?: string }[] => {
    if (change.action === "cancel") return change.holds;
    if (change.action === "create") return change.replaces;
    return mustStandDown(change) ? [change] : [];
  });
  return new Map(
    leaving.flatMap(({ trigger, armedAt }) => (trigger && armedAt ? [[trigger, Date.parse(armedAt)]] : [])),
  );
}

/** Cancels, and retires what new bookings replace. A cancel goes on through an outage, since it must stop a worker. */
async function makeRoom(job: NightJob, tasks: Task[]): Promise<Outage | undefined> {
  let outage: Outage | undefined;
  for (const { change, outcome } of tasks) {
    if (change.action === "cancel") outage = (await conclude(outcome, () => cancel(job, change, outcome))) ?? outage;
    if (change.action !== "create" || change.replaces.length === 0 || outage) continue;
    await retire(job, change).catch((error: unknown) => {
      fail(outcome, error);
      if (error instanceof Outage) outage = error;
    });
  }
  return outage;
}

/** Disarms every routine that moves and pushes the new slots in one commit, so that a swap needs no spare slot. */
async function shift(job: NightJob, tasks: Task<Revision>[]): Promise<Outage | undefined> {
  const moving: Task<Revision>[] = [];
  let stop: { error: unknown } | undefined;
  for (const task of tasks) {
    const { change, outcome } = task;
    try {
      if (mustStandDown(change) && (await disarmRoutine(job, change.prd, change.trigger)).fired)
        throw new LostRace(change.prd, "started");
      if (change.action === "move") moving.push(task);
    } catch (error) {
      fail(outcome, error);
      if (!(error instanceof LostRace)) outcome.notes.push(NOT_ARMED_NOTE);
      if (error instanceof Outage) stop = { error };
      if (stop) break;
    }
  }

  let refused = new Map<string, LostRace>();
  try {
    if (!stop && moving.length > 0)
      refused = await pushEntries(
        job,
        moving.map(({ change }) => placementOf(change)),
      );
  } catch (error) {
    stop = { error };
  }
  for (const { change, outcome } of moving) {
    const race = refused.get(change.prd);
    if (race || stop) fail(outcome, race ?? stop?.error);
    if (race) await recover(job, change, outcome, race, true);
    else if (stop && !(await moveBack(job, change, outcome))) outcome.notes.push(NOT_ARMED_NOTE);
  }
  return stop?.error instanceof Outage ? stop.error : undefined;
}

/** Carries out a plan. `report` gets the outcomes so far, before the first change and after each stage. */
export async function execute(
  plan: Plan,
  prds: Prd[],
  effects: Effects,
  report: (outcomes: Outcome[]) => void = () => {},
): Promise<Outcome[]> {
  const { selection, changes } = plan;
  const job: NightJob = {
    ...effects,
    timezone: selection.timezone,
    parentOf: (prd) => prds.find(({ id }) => id === prd),
    armed: armedRoutines(changes),
    night: plan.night,
    opens: Date.parse(plan.opens),
    trackerClaims: claimsInTracker(effects.tracker, selection),
    clearConnectors: selection.connectors === "none",
  };
  // The plan has accounted for whatever these left behind.
  for (const { prd } of job.journal.intents()) if (!changes.some((change) => change.prd === prd)) job.journal.end(prd);
  if (changes.length === 0) return [];
  if (changes.some(({ action }) => action !== "cancel")) await job.tracker.prepare();

  const tasks = changes.map((change): Task => ({ change, outcome: startOutcome(change) }));
  const outcomes = tasks.map(({ outcome }) => outcome);
  report(outcomes);
  let outage = (await makeRoom(job, tasks)) ?? (await shift(job, tasks.filter(isRevision)));

  for (const { change, outcome } of tasks.filter(isOpen)) {
    report(outcomes);
    if (outage) {
      outcome.result = "skipped";
      if (change.action !== "create" && change.action !== "cancel" && !job.armed.has(change.trigger))
        outcome.notes.push(NOT_ARMED_NOTE);
    } else if (change.action === "create") outage = await conclude(outcome, () => create(job, change, outcome));
    else if (change.action !== "cancel") {
      const isFree = !plan.timetable.some(
        ({ prd, slot }) => prd !== change.prd && clash(Date.parse(slot), Date.parse(change.from)),
      );
      outage = await conclude(outcome, () => revise(job, change, outcome, isFree));
    }
  }
  await verify(job, outcomes);
  report(outcomes);
  return outcomes;
}
