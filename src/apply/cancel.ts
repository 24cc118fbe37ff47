import type { Cancel } from "../generated/schemas.ts";
import type { Cancellation } from "../plan/changeset.ts";
import { LostRace } from "./placement.ts";
import { disarmTrigger, type PendingChange } from "./steps.ts";
import { cancelHold, keepOff, releaseClaim } from "./undo.ts";

export const CANCELLED_COMMENT = "Booking cancelled, claim released.";

function cancelComment({ slot, holds }: Cancel): string {
  const trigger = holds.at(-1)?.trigger;
  return slot && trigger ? `Cancelled the run at ${slot} (routine ${trigger}), claim released.` : CANCELLED_COMMENT;
}

export async function cancel(task: PendingChange<Cancellation>): Promise<void> {
  const { prd, change, outcome } = task;
  const triggers = change.holds.flatMap(({ trigger }) => trigger ?? []);
  if (change.keepsClaim) {
    for (const trigger of triggers) await disarmTrigger(task, trigger);
    return void outcome.notes.push("It is switched off. The PRD's ledger entry and claim stay as they are.");
  }
  task.journal.begin({ prd });
  let failure: { error: unknown } | undefined;
  let unreleased: { error: unknown } | undefined;
  // A ledger that is down must not leave the PRD's next trigger armed.
  for (const hold of change.holds) {
    try {
      failure = (await cancelHold(task, hold)) ?? failure;
    } catch (error) {
      unreleased ??= { error };
    }
  }
  try {
    if (unreleased) throw unreleased.error;
    await releaseClaim(task, triggers, cancelComment(change));
  } catch (error) {
    if (!failure && !(error instanceof LostRace))
      outcome.notes.push("It is switched off, and will not run. Run the command again to release it.");
    throw error;
  }
  task.journal.end(prd);
  if (failure) {
    outcome.notes.unshift("Its entry and claim are released, so a worker that starts will exit.");
    throw failure.error;
  }
  for (const trigger of triggers) await keepOff(task, trigger);
}
