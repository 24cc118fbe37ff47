import { diagnosticsOf, Outage } from "../core/diagnostics.ts";
import { localTime } from "../core/zone.ts";
import type { Drift, Outcome } from "../generated/schemas.ts";
import type { Revise } from "../plan/changeset.ts";
import { rulesOf } from "../runners/index.ts";
import { FAILED_COMMENT } from "./create.ts";
import { LostRace, type Placement, runnerTermsOf } from "./placement.ts";
import {
  armTrigger,
  checkNotPast,
  confirmClaim,
  createTrigger,
  disarmTrigger,
  type Execution,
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

export function placementOf(change: Revise, slot = change.slot, trigger = change.trigger): Placement {
  const was = {
    trigger: change.trigger,
    slots: [change.from, change.slot],
    released: change.drift.includes("entry-released"),
  };
  const { prd: id, title, night, assignment, fingerprints } = change;
  return { id, title, night, slot, trigger, assignment, fingerprints, ...runnerTermsOf(change.request), was };
}

/** Brings trigger, entry and claim to one slot. `outcome.trigger` follows a trigger that had to be made again. */
async function settleAt(context: Execution, change: Revise, slot: string, outcome: Outcome): Promise<void> {
  const { prd, drift, request } = change;
  checkNotPast(context, prd, slot);
  if (drift.includes("routine-gone") && outcome.trigger === change.trigger) {
    outcome.trigger = await createTrigger(context, prd, rulesOf(request).movedTo(request, slot));
  }
  const placement = placementOf(change, slot, outcome.trigger);
  await pushEntry(context, placement);
  try {
    await confirmClaim(context, placement);
  } catch (error) {
    if (error instanceof LostRace || drift.includes("claim-missing")) throw error;
    outcome.notes.push(
      `Its claim stands, but the comment with its time was not written: ${diagnosticsOf(error)[0].summary}.`,
    );
  }
  const rewrite = (["routine-edited", "settings-changed", "outsider-edited"] as const).some((each) =>
    drift.includes(each),
  );
  if (needsArming(change)) Object.assign(outcome, await armTrigger(context, placement, request, rewrite));
}

/** After a failed move: arms the booking at its old slot again, and says whether that worked. */
export async function moveBack(context: Execution, change: Revise, outcome: Outcome): Promise<boolean> {
  try {
    await settleAt(context, change, change.from, outcome);
  } catch {
    return false;
  }
  outcome.slot = change.from;
  outcome.notes.push(`It keeps its old slot, ${localTime(Date.parse(change.from), context.timezone)}.`);
  return true;
}

async function cancelBooking(context: Execution, change: Revise, outcome: Outcome, comment?: string): Promise<void> {
  const triggers = [...new Set([change.trigger, outcome.trigger])];
  context.journal.begin({ prd: change.prd });
  await undoing(context, change.prd, outcome.notes, async () => {
    for (const trigger of triggers)
      await cancelHold(context, change.prd, { night: change.night, trigger }, outcome.notes);
    await releaseClaim(context, change.prd, triggers, comment ?? (context.claims.shared ? undefined : FAILED_COMMENT));
    outcome.notes.push("It is no longer booked.");
  });
}

/** Decides what becomes of a booking whose move or repair failed. `oldSlotIsFree`: no other PRD is planned near it. */
export async function recover(
  context: Execution,
  change: Revise,
  outcome: Outcome,
  error: unknown,
  oldSlotIsFree: boolean,
): Promise<void> {
  const race = error instanceof LostRace ? error.kind : undefined;
  if (race === "started" || race === "changed" || (!race && !needsArming(change))) return;
  // After an outage the entry and the claim stay, so that the next apply only has to arm the trigger.
  if (error instanceof Outage) return void outcome.notes.push(NOT_ARMED_NOTE);

  if (change.action === "move" && race !== "taken" && oldSlotIsFree) {
    // An arm that failed may still have taken effect. The entry goes back to its old slot only once the trigger is off.
    const isOff =
      race ||
      (await disarmTrigger(context, change.prd, outcome.trigger ?? change.trigger).then(
        () => true,
        () => false,
      ));
    if (isOff && (await moveBack(context, change, outcome))) return;
  }
  await cancelBooking(context, change, outcome, race ? undefined : FAILED_COMMENT);
}

export async function revise(
  context: Execution,
  change: Revise,
  outcome: Outcome,
  oldSlotIsFree: boolean,
): Promise<void> {
  if (isRestart(change)) {
    context.terminal.progress(`${change.prd}: starting its runner`);
    await (await runnerOf(context, change.trigger)).wake?.();
  } else {
    await settleAt(context, change, change.slot, outcome).catch(async (error: unknown) => {
      await recover(context, change, outcome, error, oldSlotIsFree);
      throw error;
    });
  }
  // A repair is how a create that was interrupted gets finished.
  context.journal.end(change.prd);
}
