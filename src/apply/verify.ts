import type { Outcome } from "../generated/schemas.ts";
import { isReleased } from "../plan/bookings.ts";
import { fail } from "./outcomes.ts";
import { LostRace } from "./placement.ts";
import { disarmRoutine, type NightJob } from "./steps.ts";
import { stillArmedNote } from "./undo.ts";

/** No lock spans machines, so another one may have cancelled or moved a booking while this one was arming it. */
export async function verify(job: NightJob, outcomes: Outcome[]): Promise<void> {
  const armed = outcomes.filter(({ nextRunAt }) => nextRunAt !== undefined);
  if (armed.length === 0) return;
  job.terminal.progress("Checking the ledger");
  const state = await job.ledger.refresh().catch(() => undefined);
  for (const outcome of armed) {
    const { prd, slot = "", trigger = "" } = outcome;
    const entry = state?.entries.find(({ id, night }) => id === prd && night === job.night);
    if (!state) outcome.notes.push("It is armed, but the ledger could not be read again to check it.");
    else if (!entry || isReleased(entry) || entry.trigger !== trigger || entry.slot !== Date.parse(slot)) {
      fail(outcome, new LostRace(prd, "changed"));
      outcome.nextRunAt = undefined;
      const note = await disarmRoutine(job, prd, trigger).then(
        () => "Its routine is switched off again.",
        () => stillArmedNote(trigger),
      );
      outcome.notes.push(note);
    }
  }
}
