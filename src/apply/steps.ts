// The single steps of a booking. Each may be repeated safely.

import type { Claims } from "../claims/claims.ts";
import { AfkError } from "../core/diagnostics.ts";
import type { Terminal } from "../core/terminal.ts";
import { type Clock, iso, MINUTE } from "../core/time.ts";
import type { Outcome, RunnerName } from "../generated/schemas.ts";
import { placeEntries } from "../ledger/edits.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Prd } from "../model/prd.ts";
import type { AnyChange, Book, Changeset, Revise } from "../plan/changeset.ts";
import { rulesFor, rulesOf, triggerName } from "../runners/index.ts";
import type { Request, Runner } from "../runners/runner.ts";
import { scheduledComment } from "../trackers/comments.ts";
import type { Tracker } from "../trackers/tracker.ts";
import type { Journal } from "./journal.ts";
import { LostRace, type Placement, refusals } from "./placement.ts";

/** What the executor needs of a runner. That of a dry run cannot arm. */
type Triggers = Pick<Runner, "create" | "get" | "disarm"> & Partial<Runner>;

/** All that the executor can change. */
export interface Effects {
  /** It throws where the tracker could not be read, which then fails only the steps that need it. */
  tracker(): Promise<Tracker>;
  ledger: Omit<Ledger, "lastFetched">;
  runner(name: RunnerName): Promise<Triggers>;
  journal: Journal;
  clock: Clock;
  terminal: Pick<Terminal, "progress">;
}

/** One run of the executor. */
export interface Execution extends Effects, Omit<Changeset, "changes" | "notes"> {
  claims: Claims;
  /** The parent as it was read. Undefined where the tracker no longer lists it, or takes no claims. */
  parentOf(prd: string): Prd | undefined;
  /** The triggers that are to be switched off and are not yet known to be, with their times. */
  armed: Map<string, number>;
}

/** One change as the executor carries it out. Every step for a single PRD takes this. */
export interface PendingChange<C extends AnyChange = AnyChange> extends Execution {
  prd: string;
  change: C;
  /** What has become of the change so far. */
  outcome: Outcome;
  /** Shows the step, after the PRD's id. */
  progress(step: string): void;
}

export const runnerOf = (context: Effects, trigger: string): Promise<Triggers> =>
  context.runner(rulesFor(trigger).name);

export function checkNotPast({ prd, clock }: PendingChange, slot: string): void {
  if (Date.parse(slot) - clock.now() >= MINUTE) return;
  throw new AfkError({ summary: `The slot of PRD ${prd} has passed`, fix: "Give it a new one:", command: "afk apply" });
}

export async function createTrigger(task: PendingChange, request: Request): Promise<string> {
  const { name, noun } = rulesOf(request);
  task.progress(`creating its ${noun}`);
  return (await (await task.runner(name)).create(request)).id;
}

/** Pushes those of one night that the ledger still allows, in one commit, and returns why it refused the others. */
export async function pushEntries(context: Execution, placements: Placement[]): Promise<Map<string, LostRace>> {
  const [{ night }] = placements as [Placement];
  const opens = context.nights?.opens.get(night);
  context.terminal.progress(`${placements.map(({ id }) => id).join(", ")}: pushing to the ledger`);
  for (const { id, trigger, slot } of placements) context.journal.remember({ prd: id, trigger, slot });
  let refused = new Map<string, LostRace>();
  await context.ledger.update((state) => {
    refused = refusals(placements, state, context.armed);
    const allowed = placements.filter(({ id }) => !refused.has(id));
    return {
      subject: `Book ${allowed.map(({ id }) => id).join(", ")} for the night of ${night}`,
      files: placeEntries(state, night, allowed),
      window: opens === undefined ? undefined : { night, opens },
    };
  });
  return refused;
}

export async function pushEntry(context: Execution, placement: Placement): Promise<void> {
  const race = (await pushEntries(context, [placement])).get(placement.id);
  if (race) throw race;
}

/** Sets the claim again, with its comment. A machine that lost a race for the PRD may have taken the label off. */
export async function confirmClaim(task: PendingChange, { id, slot, trigger }: Placement): Promise<void> {
  const prd = task.parentOf(id);
  if (!prd || prd.role === "closed") return;
  task.progress("recording the claim");
  const tracker = await task.tracker();
  if ((await tracker.claimOf(prd)) === "in-progress") throw new LostRace(id, "started");
  await tracker.commit(
    [{ prd, state: "scheduled", comment: scheduledComment(slot, trigger) }],
    `Schedule PRD ${id} for ${slot}`,
  );
}

/** Arms the trigger, and checks the runner's echo against the request. Only a booked run needs its runner woken. */
export async function armTrigger(task: PendingChange<Book | Revise>, { slot, trigger }: Placement, rewrite = false) {
  const { prd, change, outcome, clearConnectors = false } = task;
  const [rules, runner] = [rulesFor(trigger), await runnerOf(task, trigger)];
  if (!runner.arm) return;
  task.progress(`arming its ${rules.noun}`);
  const request = rules.movedTo(change.request, slot);
  const echo = await runner.arm(trigger, request, { clearConnectors, rewrite });
  // The service may spell a model its own way, and a run on that model is better than none.
  const wrong = rules.differences(echo, request, { clearConnectors }).filter(({ field }) => field !== "model");
  if (wrong.length > 0) {
    throw new AfkError({
      summary: `The ${rules.noun} of PRD ${prd} was accepted, but it would not run as planned`,
      detail: `${wrong.map(({ message }) => message).join(" ")} See ${triggerName(trigger)}`,
      fix: "Apply again. If it happens again, test the runner:",
      command: "afk doctor --live",
    });
  }
  if (!change.assignment?.onDemand) await runner.wake?.();
  if (echo.nextRunAt !== undefined) outcome.nextRunAt = iso(echo.nextRunAt);
}

/** Whether its worker started before it could be switched off. */
export async function disarmTrigger(task: PendingChange, trigger: string): Promise<{ fired: boolean }> {
  task.progress(`switching its ${rulesFor(trigger).noun} off`);
  const { firedAt, refused } = (await (await runnerOf(task, trigger)).disarm(trigger)) ?? {};
  // A run that the service refused started no worker, so no other booking has to keep two hours from it.
  if (firedAt === undefined || refused) task.armed.delete(trigger);
  return { fired: firedAt !== undefined };
}
