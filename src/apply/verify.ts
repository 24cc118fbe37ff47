import { isReleased } from "../plan/bookings.ts";
import { isBooking } from "../plan/changeset.ts";
import { CANCELLED_COMMENT } from "./cancel.ts";
import { fail } from "./outcomes.ts";
import { LostRace } from "./placement.ts";
import { disarmTrigger, type Execution, type PendingChange } from "./steps.ts";
import { releaseClaim, stillArmedNote, undoing } from "./undo.ts";

/** Takes back this machine's arming, and its claim too where the PRD has no booking any more. */
async function undoArming(task: PendingChange, isCancelled: boolean): Promise<void> {
  const { outcome } = task;
  const { prd, trigger = "" } = outcome;
  fail(outcome, new LostRace(prd, "changed"));
  outcome.nextRunAt = undefined;
  const note = await disarmTrigger(task, trigger).then(
    () => "It is switched off again.",
    () => stillArmedNote(trigger),
  );
  outcome.notes.push(note);
  if (isCancelled) await undoing(task, () => releaseClaim(task, [trigger], CANCELLED_COMMENT));
}

/** No lock spans machines, so another one may have cancelled or moved a booking while this one was arming it. */
export async function verify(context: Execution, tasks: PendingChange[]): Promise<void> {
  const armed = tasks.flatMap((task) => {
    const { change, outcome } = task;
    // An imported routine is taken to be armed even where the service could not say when it is due.
    const isArmed = outcome.nextRunAt !== undefined || (outcome.action === "import" && outcome.result === "done");
    return isBooking(change) && isArmed ? { night: change.night, task } : [];
  });
  if (armed.length === 0) return;
  context.terminal.progress("Checking the ledger");
  const state = await context.ledger.refresh().catch(() => undefined);
  for (const { night, task } of armed) {
    const { prd, slot = "", trigger = "", notes } = task.outcome;
    const entry = state?.entries.find((each) => each.id === prd && each.night === night);
    if (!state) notes.push("It is armed, but the ledger could not be read again to check it.");
    else if (!entry || isReleased(entry) || entry.trigger !== trigger || entry.slot !== Date.parse(slot)) {
      const isCancelled = !state.entries.some((each) => each.id === prd && !each.reconciled);
      await undoArming(task, isCancelled);
    }
  }
}
