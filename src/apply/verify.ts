import type { Outcome } from "../generated/schemas.ts";
import { isReleased } from "../plan/bookings.ts";
import { fail } from "./outcomes.ts";
import { LostRace } from "./placement.ts";
import { type Context, disarmTrigger } from "./steps.ts";
import { stillArmedNote } from "./undo.ts";

/** No lock spans machines, so another one may have cancelled or moved a booking while this one was arming it. */
export async function verify(context: Context, booked: { night: string; outcome: Outcome }[]): Promise<void> {
  const armed = booked.filter(({ outcome }) => outcome.nextRunAt !== undefined);
  if (armed.length === 0) return;
  context.terminal.progress("Checking the ledger");
  const state = await context.ledger.refresh().catch(() => undefined);
  for (const { night, outcome } of armed) {
    const { prd, slot = "", trigger = "" } = outcome;
    const entry = state?.entries.find((each) => each.id === prd && each.night === night);
    if (!state) outcome.notes.push("It is armed, but the ledger could not be read again to check it.");
    else if (!entry || isReleased(entry) || entry.trigger !== trigger || entry.slot !== Date.parse(slot)) {
      fail(outcome, new LostRace(prd, "changed"));
      outcome.nextRunAt = undefined;
      const note = await disarmTrigger(context, prd, trigger).then(
        () => "It is switched off again.",
        () => stillArmedNote(trigger),
      );
      outcome.notes.push(note);
    }
  }
}
