import type { Create, Outcome } from "../generated/schemas.ts";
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
import { giveUp, releaseClaim, releaseHold, undoing } from "./undo.ts";

export const FAILED_COMMENT = "Scheduling failed, claim released.";

/** Gives up the PRD's earlier bookings. The parent's claim stays, as the new booking takes it over. */
export async function retire(job: NightJob, { prd, replaces }: Create): Promise<void> {
  job.journal.begin({ prd });
  for (const hold of replaces) {
    if (hold.trigger) await disarmRoutine(job, prd, hold.trigger);
    await releaseHold(job, prd, hold, { disarmed: true, dropRow: hold.night === job.night });
  }
}

/** How far a booking got, which decides what there is to undo. */
interface Progress {
  trigger?: string;
  pushed: boolean;
}

async function rollBack(
  job: NightJob,
  prd: string,
  { trigger, pushed }: Progress,
  error: unknown,
  notes: string[],
): Promise<void> {
  const hold = { night: job.night, trigger };
  const lostRace = error instanceof LostRace;
  if (pushed) {
    if (!(await giveUp(job, prd, hold, notes))) notes.push("Its routine is switched off.");
  }
  // A push that failed may have landed. Its routine is off, so the claim may go even where that cannot be checked.
  else if (trigger && !lostRace) await releaseHold(job, prd, hold, { disarmed: true, dropRow: true }).catch(() => {});

  const parent = job.parentOf(prd);
  if (!parent || !job.trackerClaims) return;
  // The state goes back before the comment, so that a hook that refuses commits leaves the file as it was.
  await releaseClaim(job, prd, [trigger]);
  // A claim that was taken over is in HEAD, so its release needs a commit even where there is nothing to say.
  const state = job.tracker.sharedClaims ? undefined : "unscheduled";
  const comment = lostRace ? undefined : FAILED_COMMENT;
  if (comment) notes.push("Its claim is released.");
  await job.tracker.commit([{ prd: parent, state, comment }], `Release the claim on PRD ${prd}`);
}

type Arm = (placement: Placement) => Promise<Pick<Outcome, "nextRunAt">>;

/** Books one PRD, or undoes what it began. The routine is armed last, so it never runs without its claim and entry. */
export async function create(
  job: NightJob,
  change: Create,
  outcome: Outcome,
  arm: Arm = (placement) => armRoutine(job, placement, change.request),
): Promise<void> {
  const { prd, title, slot, request, reuses } = change;
  const parent = job.trackerClaims ? job.parentOf(prd) : undefined;
  checkNotPast(job, prd, slot);
  const claim = parent && (await job.tracker.claimOf(parent));
  if (claim === "in-progress" || (claim && parent?.role !== "scheduled")) throw new LostRace(prd, "taken");

  const progress: Progress = { trigger: reuses, pushed: false };
  if (!reuses || !job.journal.intents().some((intent) => intent.prd === prd)) {
    job.journal.begin({ prd, uuid: request.job_config.ccr.events[0]?.data.uuid });
  }
  try {
    if (parent) await job.tracker.draft(parent, "scheduled");
    progress.trigger ??= await createRoutine(job, prd, request);
    const placement = { id: prd, title, slot, trigger: progress.trigger };
    outcome.trigger = progress.trigger;
    await pushEntry(job, placement);
    progress.pushed = true;
    await confirmClaim(job, placement);
    Object.assign(outcome, await arm(placement));
  } catch (error) {
    await undoing(job, prd, outcome.notes, () => rollBack(job, prd, progress, error, outcome.notes));
    throw error;
  }
  job.journal.end(prd);
}
