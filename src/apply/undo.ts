// Taking a booking apart: first the routine, then the entry, last the claim.

import { diagnosticsOf } from "../core/diagnostics.ts";
import { localDate } from "../core/zone.ts";
import type { Hold } from "../generated/schemas.ts";
import { releaseEntry } from "../ledger/edits.ts";
import { workerStarted } from "../model/entry.ts";
import { type Prd, unlistedPrd } from "../model/prd.ts";
import { routineUrl } from "../runners/routines/routines.ts";
import { LostRace } from "./placement.ts";
import { disarmRoutine, type Job } from "./steps.ts";

export const today = (job: Job): string => localDate(job.clock.now(), job.timezone);

export const stillArmedNote = (trigger: string): string =>
  `Its routine may still be armed. The next afk apply or afk destroy switches it off, or do so at ${routineUrl(trigger)}`;

/** Releases the entry, if it is still the one that was meant. Only a routine that is known to be off earns the stamp. */
export async function releaseHold(
  job: Job,
  prd: string,
  hold: Hold,
  options: { disarmed: boolean; dropRow: boolean },
): Promise<void> {
  job.terminal.progress(`${prd}: releasing its ledger entry`);
  await job.ledger.update((state) => {
    const subject = `Release ${prd} from the night of ${hold.night}`;
    const entry = state.entries.find(
      ({ id, night, trigger }) => id === prd && night === hold.night && trigger === hold.trigger,
    );
    if (workerStarted(entry)) throw new LostRace(prd, "started");
    // With the stamp already there, the row is all that leads a later run to the routine.
    if (!entry || (entry.reconciled && !options.disarmed)) return { subject, files: [] };
    const stamp = options.disarmed ? today(job) : undefined;
    return { subject, files: releaseEntry(state, entry, { stamp, dropRow: options.dropRow }) };
  });
}

/**
 * Disarms and releases. Where the service fails, the entry is released all the same, which makes the worker exit,
 * and the service's error is returned.
 */
export async function giveUp(
  job: Job,
  prd: string,
  hold: Hold,
  notes: string[],
): Promise<{ error: unknown } | undefined> {
  let failure: { error: unknown } | undefined;
  if (hold.trigger) {
    try {
      await disarmRoutine(job, prd, hold.trigger);
    } catch (error) {
      failure = { error };
      notes.push(stillArmedNote(hold.trigger));
    }
  }
  // Where claims are shared, the worker takes the claim and not the entry. A tracker that is down must not stop the release.
  const claim = job.tracker.sharedClaims && (await job.tracker.claimOf(unlistedPrd(prd)).catch(() => undefined));
  if (claim === "in-progress") throw new LostRace(prd, "started");
  await releaseHold(job, prd, hold, { disarmed: !failure, dropRow: true });
  return failure;
}

/** The parent that may carry a claim. A closed issue keeps its labels. */
export const claimant = (job: Job, id: string): Prd | undefined =>
  job.parentOf(id) ?? (job.tracker.sharedClaims ? unlistedPrd(id) : undefined);

/** Gives the parent its state back, unless the claim is a shared one that now serves a booking other than `own`. */
export async function releaseClaim(job: Job, id: string, own: (string | undefined)[], comment?: string): Promise<void> {
  const { tracker, ledger } = job;
  const prd = claimant(job, id);
  const servesAnother = async () =>
    tracker.sharedClaims &&
    (await ledger.refresh().catch(() => ledger.read())).entries.some(
      (entry) => entry.id === id && entry.phase === "scheduled" && !entry.reconciled && !own.includes(entry.trigger),
    );
  if (!prd || (await tracker.claimOf(prd)) !== "scheduled" || (await servesAnother())) return;

  job.terminal.progress(`${id}: releasing the claim`);
  if (!comment) await tracker.draft(prd, "unscheduled");
  else await tracker.commit([{ prd, state: "unscheduled", comment }], `Release the claim on PRD ${id}`);
  if (await servesAnother()) await tracker.draft(prd, "scheduled");
}

/** Runs an undo. Where that fails too, it says so in the notes and the journal keeps the PRD for the next run. */
export async function undoing(job: Job, prd: string, notes: string[], undo: () => Promise<void>): Promise<void> {
  try {
    await undo();
    job.journal.end(prd);
  } catch (error) {
    notes.push(`Undoing it did not finish: ${diagnosticsOf(error)[0].summary}. The next afk apply does the rest.`);
  }
}
