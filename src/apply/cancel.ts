import type { Cancel, Outcome } from "../generated/schemas.ts";
import type { Cancellation } from "../plan/changeset.ts";
import { LostRace } from "./placement.ts";
import { disarmTrigger, type Execution } from "./steps.ts";
import { cancelHold, keepOff, releaseClaim } from "./undo.ts";

export const CANCELLED_COMMENT = "Booking cancelled, claim released.";

function cancelComment({ slot, holds }: Cancel): string {
  const trigger = holds.at(-1)?.trigger;
  return slot && trigger ? `Cancelled the run at ${slot} (routine ${trigger}), claim released.` : CANCELLED_COMMENT;
}

export async function cancel(context: Execution, change: Cancellation, { notes }: Outcome): Promise<void> {
  const { prd, holds } = change;
  const triggers = holds.flatMap(({ trigger }) => trigger ?? []);
  if (change.keepsClaim) {
    for (const trigger of triggers) await disarmTrigger(context, prd, trigger);
    return void notes.push("It is switched off. The PRD's ledger entry and claim stay as they are.");
  }
  context.journal.begin({ prd });
  let failure: { error: unknown } | undefined;
  let unreleased: { error: unknown } | undefined;
  // A ledger that is down must not leave the PRD's next trigger armed.
  for (const hold of holds) {
    try {
      failure = (await cancelHold(context, prd, hold, notes)) ?? failure;
    } catch (error) {
      unreleased ??= { error };
    }
  }
  try {
    if (unreleased) throw unreleased.error;
    await releaseClaim(context, prd, triggers, cancelComment(change));
  } catch (error) {
    if (!failure && !(error instanceof LostRace))
      notes.push("It is switched off, and will not run. Run the command again to release it.");
    throw error;
  }
  context.journal.end(prd);
  if (failure) {
    notes.unshift("Its entry and claim are released, so a worker that starts will exit.");
    throw failure.error;
  }
  for (const trigger of triggers) await keepOff(context, prd, trigger);
}
