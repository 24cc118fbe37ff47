import type { Book } from "../plan/changeset.ts";
import { rulesOf } from "../runners/index.ts";
import { armImported } from "./import.ts";
import { LostRace, placementOf } from "./placement.ts";
import {
  armTrigger,
  checkNotPast,
  confirmClaim,
  createTrigger,
  disarmTrigger,
  type PendingChange,
  pushEntry,
} from "./steps.ts";
import { cancelHold, keepOff, releaseClaim, releaseHold, undoing } from "./undo.ts";

export const FAILED_COMMENT = "Scheduling failed, claim released.";

/** Cancels the PRD's earlier bookings. The parent's claim stays, as the new booking takes it over. */
export async function cancelReplaced(task: PendingChange<Book>): Promise<void> {
  const { prd, night, replaces } = task.change;
  if (replaces.length === 0) return;
  task.journal.begin({ prd });
  for (const hold of replaces) {
    if (hold.trigger) await disarmTrigger(task, hold.trigger);
    await releaseHold(task, hold, { disarmed: true, dropRow: hold.early ?? hold.night === night });
    if (hold.trigger && hold.early) await keepOff(task, hold.trigger);
  }
}

/** How far a booking got, which decides what there is to undo. */
interface StepsTaken {
  trigger?: string;
  pushed: boolean;
  claimed: boolean;
}

/** Returns "commit-refused" where a hook refused the claim's commit, so that there was no claim to release. */
async function rollBack(task: PendingChange<Book>, { trigger, pushed, claimed }: StepsTaken, error: unknown) {
  const { prd, night, request, imported } = task.change;
  const { notes } = task.outcome;
  const hold = { night, trigger };
  const lostRace = error instanceof LostRace;
  if (pushed) {
    if (!(await cancelHold(task, hold))) notes.push(`Its ${rulesOf(request).noun} is switched off.`);
  } else if (trigger && !lostRace) {
    // A push that failed may have landed. The trigger is off, so the claim is released even if the entry cannot be.
    if (imported) await disarmTrigger(task, trigger);
    await releaseHold(task, hold, { disarmed: true, dropRow: true }).catch(() => {});
  }

  const parent = task.parentOf(prd);
  if (!parent) return "undone";
  // The state goes back before the comment, so that a hook that refuses commits leaves the file as it was.
  await releaseClaim(task, [trigger]);
  const tracker = await task.tracker();
  const wasCommitRefused = pushed && !claimed && !lostRace && task.claims.checkout;
  if (wasCommitRefused && !(await tracker.claimOf(parent))) return "commit-refused";
  // A claim taken over from an earlier booking is in HEAD, so releasing it takes a commit, even with no comment.
  const state = task.claims.checkout ? "unscheduled" : undefined;
  const comment = lostRace ? undefined : FAILED_COMMENT;
  if (comment) notes.push("Its claim is released.");
  await tracker.commit([{ prd: parent, state, comment }], `Release the claim on PRD ${prd}`);
  return "undone";
}

/** Books one PRD, or undoes what it began. The trigger is armed last, so it never runs without its claim and entry. */
export async function create(task: PendingChange<Book>): Promise<void> {
  const { change, outcome, journal } = task;
  const { prd, slot, request, reuses, assignment } = change;
  const tracker = await task.tracker();
  const parent = task.parentOf(prd);
  if (!assignment?.onDemand) checkNotPast(task, slot);
  const claim = parent && (await tracker.claimOf(parent));
  if (claim === "in-progress" || (claim && parent?.role !== "scheduled")) throw new LostRace(prd, "taken");

  const taken: StepsTaken = { trigger: reuses, pushed: false, claimed: false };
  if (!reuses || !journal.intents().some((intent) => intent.prd === prd)) {
    journal.begin({ prd, uuid: rulesOf(request).keyOf(request) });
  }
  try {
    if (parent) await tracker.draft(parent, "scheduled");
    taken.trigger ??= await createTrigger(task, request);
    const placement = placementOf(change, taken.trigger);
    outcome.trigger = taken.trigger;
    await pushEntry(task, placement);
    taken.pushed = true;
    await confirmClaim(task, placement);
    taken.claimed = true;
    await (change.imported ? armImported : armTrigger)(task, placement);
  } catch (error) {
    const intent = journal.intents().find((each) => each.prd === prd);
    const undo = () => rollBack(task, taken, error);
    // A commit hook that refused will refuse again. The journal keeps the trigger for the next try to reuse.
    if ((await undoing(task, undo)) === "commit-refused" && intent) journal.begin(intent);
    throw error;
  }
  journal.end(prd);
}
