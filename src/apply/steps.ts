// The single steps of a booking. Each may be repeated safely.
import { AfkError } from "../core/diagnostics.ts";
import type { Terminal } from "../core/terminal.ts";
import { type Clock, iso, MINUTE } from "../core/time.ts";
import type { Outcome, RoutineBody } from "../generated/schemas.ts";
import { placeEntries } from "../ledger/edits.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Prd } from "../model/prd.ts";
import { differences } from "../runners/routines/compare.ts";
import { type Routines, routineUrl } from "../runners/routines/routines.ts";
import { scheduledComment } from "../trackers/comments.ts";
import type { Tracker } from "../trackers/tracker.ts";
import type { Journal } from "./journal.ts";
import { LostRace, type Placement, refusals } from "./placement.ts";

export interface Effects {
  tracker: Tracker;
  ledger: Ledger;
  routines: Routines;
  journal: Journal;
  clock: Clock;
  terminal: Terminal;
  /** The zone of the dates that are stamped. */
  timezone: string;
}

/** One command's work. */
export interface Job extends Effects {
  /** The parent as it was read; undefined where the tracker no longer has it. */
  parentOf(prd: string): Prd | undefined;
  /** The routines that are to be switched off and are not yet known to be, with their times. */
  armed: Map<string, number>;
}

export interface NightJob extends Job {
  night: string;
  /** When the window opens. An import has no window. */
  opens?: number;
  trackerClaims: boolean;
  clearConnectors: boolean;
}

export function checkNotPast(job: Job, prd: string, slot: string): void {
  if (Date.parse(slot) - job.clock.now() >= MINUTE) return;
  throw new AfkError({ summary: `The slot of PRD ${prd} has passed`, fix: "Give it a new one:", command: "afk apply" });
}

export async function createRoutine(job: Job, prd: string, request: RoutineBody): Promise<string> {
  job.terminal.progress(`${prd}: creating its routine`);
  return (await job.routines.create(request)).id;
}

/** Pushes those that the ledger still allows, in one commit, and returns why it refused the others. */
export async function pushEntries(job: NightJob, placements: Placement[]): Promise<Map<string, LostRace>> {
  const { night, opens } = job;
  job.terminal.progress(`${placements.map(({ id }) => id).join(", ")}: pushing to the ledger`);
  let refused = new Map<string, LostRace>();
  await job.ledger.update((state) => {
    refused = refusals(placements, state, night, job.armed);
    const allowed = placements.filter(({ id }) => !refused.has(id));
    return {
      subject: `Book ${allowed.map(({ id }) => id).join(", ")} for the night of ${night}`,
      files:
        allowed.length > 0
          ? placeEntries(
              state,
              night,
              allowed.map((each) => ({ ...each, url: routineUrl(each.trigger) })),
            )
          : [],
      window: opens === undefined ? undefined : { night, opens },
    };
  });
  return refused;
}

export async function pushEntry(job: NightJob, placement: Placement): Promise<void> {
  const race = (await pushEntries(job, [placement])).get(placement.id);
  if (race) throw race;
}

/** Sets the claim again with its comment, since the loser of a race may have taken a shared one off. */
export async function confirmClaim(job: NightJob, { id, slot, trigger }: Placement): Promise<void> {
  const prd = job.parentOf(id);
  if (!prd || prd.role === "closed" || !job.trackerClaims) return;
  job.terminal.progress(`${id}: recording the claim`);
  if ((await job.tracker.claimOf(prd)) === "in-progress") throw new LostRace(id, "started");
  await job.tracker.commit(
    [{ prd, state: "scheduled", comment: scheduledComment(slot, trigger) }],
    `Schedule PRD ${id} for ${slot}`,
  );
}

/** Arms the routine and believes only its echo. */
export async function armRoutine(
  job: NightJob,
  { id, slot, trigger }: Placement,
  request: RoutineBody,
  rewrite = false,
): Promise<Pick<Outcome, "nextRunAt">> {
  job.terminal.progress(`${id}: arming its routine`);
  const body = { ...request, run_once_at: slot };
  const { clearConnectors } = job;
  const echo = await job.routines.arm(trigger, body, { clearConnectors, rewrite });
  // The service may spell a model its own way, and a run on that model is better than none.
  const wrong = differences(echo, body, { clearConnectors }).filter(({ field }) => field !== "model");
  if (wrong.length === 0) return { nextRunAt: echo.nextRunAt === undefined ? undefined : iso(echo.nextRunAt) };
  throw new AfkError({
    summary: `The service accepted the routine of PRD ${id}, but it would not run as planned`,
    detail: `${wrong.map(({ message }) => message).join(" ")} See ${routineUrl(trigger)}`,
    fix: "Apply again. If it happens again, test the service:",
    command: "afk doctor --live",
  });
}

/** Whether its worker started before it could be switched off. */
export async function disarmRoutine(job: Job, prd: string, trigger: string): Promise<{ fired: boolean }> {
  job.terminal.progress(`${prd}: switching its routine off`);
  const { firedAt, lastRun } = (await job.routines.disarm(trigger)) ?? {};
  // A run that the service refused started no worker, so it keeps no other one away.
  if (firedAt === undefined || lastRun?.failureReason) job.armed.delete(trigger);
  return { fired: firedAt !== undefined };
}
