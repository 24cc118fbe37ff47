import { diagnosticsOf, Outage } from "../core/diagnostics.ts";
import { localTime } from "../core/zone.ts";
import type { Drift } from "../generated/schemas.ts";
import { clash } from "../model/slots.ts";
import type { Revise } from "../plan/changeset.ts";
import { rulesOf } from "../runners/index.ts";
import { FAILED_COMMENT } from "./create.ts";
import { LostRace, placementOf } from "./placement.ts";
import {
  armTrigger,
  checkNotPast,
  confirmClaim,
  createTrigger,
  disarmTrigger,
  type PendingChange,
  pushEntry,
  runnerOf,
} from "./steps.ts";
import { cancelHold, releaseClaim, undoing } from "./undo.ts";

const LEDGER_OR_TRACKER: Drift[] = ["entry-released", "row-missing", "claim-missing"];

export const NOT_ARMED_NOTE = "It may be switched off, and then it will not run. Run afk apply again.";

/** Whether its trigger is armed at a time that it must leave before anything else is armed. */
export const mustDisarmFirst = ({ action, drift, armedAt }: Revise): boolean =>
  armedAt !== undefined && (action === "move" || drift.includes("routine-retimed"));

/** Whether the booking is sound, and only the process that should run it is dead. */
const isRestart = ({ action, drift }: Revise): boolean =>
  action === "repair" && drift.every((cause) => cause === "runner-stopped");

const needsArming = ({ action, drift }: Revise) =>
  action === "move" || drift.some((cause) => !LEDGER_OR_TRACKER.includes(cause));

/** Brings trigger, entry and claim to one slot. `outcome.trigger` follows a trigger that had to be made again. */
async function settleAt(task: PendingChange<Revise>, slot: string): Promise<void> {
  const { change, outcome } = task;
  const { drift, request } = change;
  checkNotPast(task, slot);
  if (drift.includes("routine-gone") && outcome.trigger === change.trigger) {
    outcome.trigger = await createTrigger(task, rulesOf(request).movedTo(request, slot));
  }
  const placement = placementOf(change, outcome.trigger ?? change.trigger, slot);
  await pushEntry(task, placement);
  try {
    await confirmClaim(task, placement);
  } catch (error) {
    if (error instanceof LostRace || drift.includes("claim-missing")) throw error;
    outcome.notes.push(
      `Its claim stands, but the comment with its time was not written: ${diagnosticsOf(error)[0].summary}.`,
    );
  }
  const rewrite = (["routine-edited", "settings-changed", "outsider-edited"] as const).some((each) =>
    drift.includes(each),
  );
  if (needsArming(change)) await armTrigger(task, placement, rewrite);
}

/** After a failed move: arms the booking at its old slot again, and says whether that worked. */
export async function moveBack(task: PendingChange<Revise>): Promise<boolean> {
  const { change, outcome } = task;
  try {
    await settleAt(task, change.from);
  } catch {
    return false;
  }
  outcome.slot = change.from;
  outcome.notes.push(`It keeps its old slot, ${localTime(Date.parse(change.from), task.timezone)}.`);
  return true;
}

async function cancelBooking(task: PendingChange<Revise>, comment?: string): Promise<void> {
  const { change, outcome } = task;
  const triggers = [...new Set([change.trigger, outcome.trigger])];
  task.journal.begin({ prd: change.prd });
  await undoing(task, async () => {
    for (const trigger of triggers) await cancelHold(task, { night: change.night, trigger });
    await releaseClaim(task, triggers, comment ?? (task.claims.shared ? undefined : FAILED_COMMENT));
    outcome.notes.push("It is no longer booked.");
  });
}

/** Decides what becomes of a booking whose move or repair failed. `oldSlotIsFree`: no other PRD is planned near it. */
export async function recover(task: PendingChange<Revise>, error: unknown, oldSlotIsFree: boolean): Promise<void> {
  const { change, outcome } = task;
  const race = error instanceof LostRace ? error.kind : undefined;
  if (race === "started" || race === "changed" || (!race && !needsArming(change))) return;
  // After an outage the entry and the claim stay, so that the next apply only has to arm the trigger.
  if (error instanceof Outage) return void outcome.notes.push(NOT_ARMED_NOTE);

  if (change.action === "move" && race !== "taken" && oldSlotIsFree) {
    // An arm that failed may still have taken effect. The entry goes back to its old slot only once the trigger is off.
    const isOff =
      race ||
      (await disarmTrigger(task, outcome.trigger ?? change.trigger).then(
        () => true,
        () => false,
      ));
    if (isOff && (await moveBack(task))) return;
  }
  await cancelBooking(task, race ? undefined : FAILED_COMMENT);
}

const isOldSlotFree = ({ change, nights }: PendingChange<Revise>): boolean =>
  !nights?.slots.some(({ prd, slot }) => prd !== change.prd && clash(Date.parse(slot), Date.parse(change.from)));

export async function revise(task: PendingChange<Revise>): Promise<void> {
  const { change } = task;
  if (isRestart(change)) {
    task.progress("starting its runner");
    await (await runnerOf(task, change.trigger)).wake?.();
  } else {
    await settleAt(task, change.slot).catch(async (error: unknown) => {
      await recover(task, error, isOldSlotFree(task));
      throw error;
    });
  }
  // A repair is how a create that was interrupted gets finished.
  task.journal.end(change.prd);
}
