import { diagnosticsOf, Outage } from "../core/diagnostics.ts";
import { localTime } from "../core/zone.ts";
import type { Drift, Outcome, Revision } from "../generated/schemas.ts";
import { FAILED_COMMENT } from "./create.ts";
import { LostRace, type Placement } from "./placement.ts";
import {
  armRoutine,
  checkNotPast,
  confirmClaim,
  createRoutine,
  disarmRoutine,
  type NightJob,
  pushEntry,
} from "./steps.ts";
import { giveUp, releaseClaim, undoing } from "./undo.ts";

const LEDGER_OR_TRACKER: Drift[] = ["entry-released", "row-missing", "claim-missing"];

export const NOT_ARMED_NOTE = "Its routine may be switched off, and then it will not run. Run afk apply again.";

/** Whether its routine is armed at a time that it must leave before anything else is armed. */
export const mustStandDown = ({ action, drift, armedAt }: Revision): boolean =>
  armedAt !== undefined && (action === "move" || drift.includes("routine-retimed"));

const needsArming = ({ action, drift }: Revision) =>
  action === "move" || drift.some((cause) => !LEDGER_OR_TRACKER.includes(cause));

export function placementOf(change: Revision, slot = change.slot, trigger = change.trigger): Placement {
  const was = {
    trigger: change.trigger,
    slots: [change.from, change.slot],
    released: change.drift.includes("entry-released"),
  };
  return { id: change.prd, title: change.title, slot, trigger, was };
}

/** Brings routine, entry and claim to one slot. `outcome.trigger` follows a routine that had to be made again. */
async function settleAt(job: NightJob, change: Revision, slot: string, outcome: Outcome): Promise<void> {
  const { prd, drift, request } = change;
  checkNotPast(job, prd, slot);
  if (drift.includes("routine-gone") && outcome.trigger === change.trigger) {
    outcome.trigger = await createRoutine(job, prd, { ...request, run_once_at: slot });
  }
  const placement = placementOf(change, slot, outcome.trigger);
  await pushEntry(job, placement);
  try {
    await confirmClaim(job, placement);
  } catch (error) {
    if (error instanceof LostRace || drift.includes("claim-missing")) throw error;
    outcome.notes.push(
      `Its claim stands, but the comment with its time was not written: ${diagnosticsOf(error)[0].summary}.`,
    );
  }
  if (needsArming(change))
    Object.assign(outcome, await armRoutine(job, placement, request, drift.includes("routine-edited")));
}

/** After a failed move: arms the booking at its old slot again, and says whether that worked. */
export async function moveBack(job: NightJob, change: Revision, outcome: Outcome): Promise<boolean> {
  try {
    await settleAt(job, change, change.from, outcome);
  } catch {
    return false;
  }
  outcome.slot = change.from;
  outcome.notes.push(`It keeps its old slot, ${localTime(Date.parse(change.from), job.timezone)}.`);
  return true;
}

async function abandon(job: NightJob, change: Revision, outcome: Outcome, comment?: string): Promise<void> {
  const triggers = [...new Set([change.trigger, outcome.trigger])];
  job.journal.begin({ prd: change.prd });
  await undoing(job, change.prd, outcome.notes, async () => {
    for (const trigger of triggers) await giveUp(job, change.prd, { night: job.night, trigger }, outcome.notes);
    await releaseClaim(job, change.prd, triggers, comment ?? (job.tracker.sharedClaims ? undefined : FAILED_COMMENT));
    outcome.notes.push("It is no longer booked.");
  });
}

/** Decides what becomes of a booking whose move or repair failed. `oldSlotIsFree` speaks of the rest of the plan. */
export async function recover(
  job: NightJob,
  change: Revision,
  outcome: Outcome,
  error: unknown,
  oldSlotIsFree: boolean,
): Promise<void> {
  const race = error instanceof LostRace ? error.kind : undefined;
  if (race === "started" || race === "changed" || (!race && !needsArming(change))) return;
  // The booking stays whole, so that one more apply arms it.
  if (error instanceof Outage) return void outcome.notes.push(NOT_ARMED_NOTE);

  if (change.action === "move" && race !== "taken" && oldSlotIsFree) {
    // An arm that failed may have taken effect, and the entry must not go back while it has.
    const isOff =
      race ||
      (await disarmRoutine(job, change.prd, outcome.trigger ?? change.trigger).then(
        () => true,
        () => false,
      ));
    if (isOff && (await moveBack(job, change, outcome))) return;
  }
  await abandon(job, change, outcome, race ? undefined : FAILED_COMMENT);
}

export async function revise(job: NightJob, change: Revision, outcome: Outcome, oldSlotIsFree: boolean): Promise<void> {
  try {
    await settleAt(job, change, change.slot, outcome);
  } catch (error) {
    await recover(job, change, outcome, error, oldSlotIsFree);
    throw error;
  }
  // A repair is how a create that was interrupted gets finished.
  job.journal.end(change.prd);
}
