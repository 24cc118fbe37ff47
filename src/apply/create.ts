import type { Outcome } from "../generated/schemas.ts";
import type { Book } from "../plan/changeset.ts";
import { rulesOf } from "../runners/index.ts";
import { armImported } from "./import.ts";
import { LostRace, runnerTermsOf } from "./placement.ts";
import {
  armTrigger,
  checkNotPast,
  confirmClaim,
  createTrigger,
  disarmTrigger,
  type Execution,
  pushEntry,
} from "./steps.ts";
import { cancelHold, keepOff, releaseClaim, releaseHold, undoing } from "./undo.ts";

export const FAILED_COMMENT = "Scheduling failed, claim released.";

/** Cancels the PRD's earlier bookings. The parent's claim stays, as the new booking takes it over. */
export async function cancelReplaced(context: Execution, { prd, night, replaces }: Book): Promise<void> {
  if (replaces.length === 0) return;
  context.journal.begin({ prd });
  for (const hold of replaces) {
    if (hold.trigger) await disarmTrigger(context, prd, hold.trigger);
    await releaseHold(context, prd, hold, { disarmed: true, dropRow: hold.early ?? hold.night === night });
    if (hold.trigger && hold.early) await keepOff(context, prd, hold.trigger);
  }
}

/** How far a booking got, which decides what there is to undo. */
interface StepsTaken {
  trigger?: string;
  pushed: boolean;
  claimed: boolean;
}

async function rollBack(
  context: Execution,
  change: Book,
  { trigger, pushed, claimed }: StepsTaken,
  error: unknown,
  notes: string[],
): Promise<"undone" | "commit-refused"> {
  const { prd, night, request, imported } = change;
  const hold = { night, trigger };
  const lostRace = error instanceof LostRace;
  if (pushed) {
    if (!(await cancelHold(context, prd, hold, notes))) notes.push(`Its ${rulesOf(request).noun} is switched off.`);
  } else if (trigger && !lostRace) {
    // A push that failed may have landed. The trigger is off, so the claim is released even if the entry cannot be.
    if (imported) await disarmTrigger(context, prd, trigger);
    await releaseHold(context, prd, hold, { disarmed: true, dropRow: true }).catch(() => {});
  }

  const parent = context.parentOf(prd);
  if (!parent) return "undone";
  // The state goes back before the comment, so that a hook that refuses commits leaves the file as it was.
  await releaseClaim(context, prd, [trigger]);
  const tracker = await context.tracker();
  const wasCommitRefused = pushed && !claimed && !lostRace && context.claims.checkout;
  if (wasCommitRefused && !(await tracker.claimOf(parent))) return "commit-refused";
  // A claim taken over from an earlier booking is in HEAD, so releasing it takes a commit, even with no comment.
  const state = context.claims.checkout ? "unscheduled" : undefined;
  const comment = lostRace ? undefined : FAILED_COMMENT;
  if (comment) notes.push("Its claim is released.");
  await tracker.commit([{ prd: parent, state, comment }], `Release the claim on PRD ${prd}`);
  return "undone";
}

/** Books one PRD, or undoes what it began. The trigger is armed last, so it never runs without its claim and entry. */
export async function create(context: Execution, change: Book, outcome: Outcome): Promise<void> {
  const { prd, title, night, slot, request, reuses, assignment, fingerprints } = change;
  const { journal } = context;
  const tracker = await context.tracker();
  const parent = context.parentOf(prd);
  if (!assignment?.onDemand) checkNotPast(context, prd, slot);
  const claim = parent && (await tracker.claimOf(parent));
  if (claim === "in-progress" || (claim && parent?.role !== "scheduled")) throw new LostRace(prd, "taken");

  const progress: StepsTaken = { trigger: reuses, pushed: false, claimed: false };
  if (!reuses || !journal.intents().some((intent) => intent.prd === prd)) {
    journal.begin({ prd, uuid: rulesOf(request).keyOf(request) });
  }
  try {
    if (parent) await tracker.draft(parent, "scheduled");
    progress.trigger ??= await createTrigger(context, prd, request);
    const placement = {
      id: prd,
      title,
      night,
      slot,
      trigger: progress.trigger,
      assignment,
      fingerprints,
      ...runnerTermsOf(request),
    };
    outcome.trigger = progress.trigger;
    await pushEntry(context, placement);
    progress.pushed = true;
    await confirmClaim(context, placement);
    progress.claimed = true;
    const armed = change.imported
      ? armImported(context, placement, change, outcome.notes)
      : armTrigger(context, placement, request);
    Object.assign(outcome, await armed);
  } catch (error) {
    const intent = journal.intents().find((each) => each.prd === prd);
    const undo = () => rollBack(context, change, progress, error, outcome.notes);
    // A commit hook that refused will refuse again. The journal keeps the trigger for the next try to reuse.
    if ((await undoing(context, prd, outcome.notes, undo)) === "commit-refused" && intent) journal.begin(intent);
    throw error;
  }
  journal.end(prd);
}
