import type { Cancel, Outcome } from "../generated/schemas.ts";
import { disarmRoutine, type Job } from "./steps.ts";
import { giveUp, releaseClaim } from "./undo.ts";

export function cancelComment({ slot, holds }: Cancel): string {
  const trigger = holds.at(-1)?.trigger;
  return slot && trigger
    ? `Cancelled the run at ${slot} (routine ${trigger}), claim released.`
    : "Booking cancelled, claim released.";
}

/**
 * Another machine may have armed the routine between its disarming and its entry's release. That machine looks at the
 * ledger after arming, and this one at the routine after releasing, so one of them sees the other.
 */
async function keepOff(job: Job, prd: string, trigger: string): Promise<void> {
  job.terminal.progress(`${prd}: checking that its routine is off`);
  // A second look that fails takes nothing from the first.
  const routine = await job.routines.get(trigger).catch(() => undefined);
  if (routine?.enabled) await disarmRoutine(job, prd, trigger);
}

export async function cancel(job: Job, change: Cancel, outcome: Outcome): Promise<void> {
  const { prd, holds } = change;
  job.journal.begin({ prd });
  let failure: { error: unknown } | undefined;
  for (const hold of holds) failure = (await giveUp(job, prd, hold, outcome.notes)) ?? failure;
  await releaseClaim(
    job,
    prd,
    holds.map(({ trigger }) => trigger),
    cancelComment(change),
  );
  job.journal.end(prd);
  if (failure) {
    outcome.notes.unshift("Its entry and claim are released, so a worker that starts will exit.");
    throw failure.error;
  }
  for (const { trigger } of holds) if (trigger) await keepOff(job, prd, trigger);
}
