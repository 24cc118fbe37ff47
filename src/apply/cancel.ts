import type { Cancel, Outcome } from "../generated/schemas.ts";
import { rulesFor } from "../runners/registry.ts";
import { LostRace } from "./placement.ts";
import { type Context, disarmTrigger, runnerOf } from "./steps.ts";
import { cancelHold, releaseClaim } from "./undo.ts";

export function cancelComment({ slot, holds }: Cancel): string {
  const trigger = holds.at(-1)?.trigger;
  return slot && trigger
    ? `Cancelled the run at ${slot} (routine ${trigger}), claim released.`
    : "Booking cancelled, claim released.";
}

/**
 * Another machine may have armed the trigger between its disarming and its entry's release. That machine looks at the
 * ledger after arming, and this one at the trigger after releasing, so one of them sees the other.
 */
export async function keepOff(context: Context, prd: string, trigger: string): Promise<void> {
  context.terminal.progress(`${prd}: checking that its ${rulesFor(trigger).noun} is off`);
  // A second look that fails takes nothing from the first.
  const seen = await (await runnerOf(context, trigger)).get(trigger).catch(() => undefined);
  if (seen?.enabled) await disarmTrigger(context, prd, trigger);
}

export async function cancel(context: Context, change: Cancel, { notes }: Outcome): Promise<void> {
  const { prd, holds } = change;
  const triggers = holds.map(({ trigger }) => trigger);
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
  for (const trigger of triggers) if (trigger) await keepOff(context, prd, trigger);
}
