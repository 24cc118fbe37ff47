// Taking a booking apart: first the trigger, then the entry, last the claim.
import { diagnosticsOf } from "../core/diagnostics.ts";
import { localDate } from "../core/zone.ts";
import type { Hold } from "../generated/schemas.ts";
import { releaseEntry } from "../ledger/edits.ts";
import { type Entry, isBooked, workerStarted } from "../model/entry.ts";
import type { Prd } from "../model/prd.ts";
import { rulesFor } from "../runners/index.ts";
import { LostRace } from "./placement.ts";
import { disarmTrigger, type PendingChange, runnerOf } from "./steps.ts";

export const today = ({ clock, timezone }: PendingChange): string => localDate(clock.now(), timezone);

export function stillArmedNote(trigger: string): string {
  const rules = rulesFor(trigger);
  const byHand = rules.url(trigger) ? `, or do so at ${rules.url(trigger)}` : ".";
  return `Its ${rules.noun} may still be armed. The next afk apply or afk destroy switches it off${byHand}`;
}

/**
 * Releases the entry, if it is still the one that was meant. It is stamped as reconciled only once its trigger is
 * known to be off: an entry with no stamp is how the next command finds a trigger that may still be armed.
 */
export async function releaseHold(task: PendingChange, hold: Hold, options: { disarmed: boolean; dropRow: boolean }) {
  const { prd } = task;
  task.progress("releasing its ledger entry");
  await task.ledger.update((state) => {
    const subject = `Release ${prd} from the night of ${hold.night}`;
    const entry = state.entries.find(
      ({ id, night, trigger }) => id === prd && night === hold.night && trigger === hold.trigger,
    );
    if (workerStarted(entry)) throw new LostRace(prd, "started");
    // Someone else has stamped the entry. Its row stays, as the only sign left that the trigger may still be armed.
    if (!entry || (entry.reconciled && !options.disarmed)) return { subject, files: [] };
    const stamp = options.disarmed ? today(task) : undefined;
    return { subject, files: releaseEntry(state, entry, { stamp, dropRow: options.dropRow }) };
  });
}

/**
 * Disarms and releases. Where the runner fails, the entry is released all the same, which makes the worker exit,
 * and the runner's error is returned.
 */
export async function cancelHold(task: PendingChange, hold: Hold): Promise<{ error: unknown } | undefined> {
  let failure: { error: unknown } | undefined;
  if (hold.trigger) {
    try {
      await disarmTrigger(task, hold.trigger);
    } catch (error) {
      failure = { error };
      task.outcome.notes.push(stillArmedNote(hold.trigger));
    }
  }
  const isTaken = async () => task.claims.isTaken?.(await task.tracker(), task.prd);
  // A tracker that is down must not stop a cancel.
  if (await isTaken().catch(() => false)) throw new LostRace(task.prd, "started");
  await releaseHold(task, hold, { disarmed: !failure, dropRow: true });
  return failure;
}

/**
 * Another machine may have armed the trigger between its disarming and its entry's release. That machine re-reads
 * the ledger after arming, and this one re-reads the trigger after releasing, so one of the two notices.
 */
export async function keepOff(task: PendingChange, trigger: string): Promise<void> {
  task.progress(`checking that its ${rulesFor(trigger).noun} is off`);
  // If re-reading the trigger fails, go by the first disarm, which succeeded.
  const seen = await (await runnerOf(task, trigger)).get(trigger).catch(() => undefined);
  if (seen?.enabled) await disarmTrigger(task, trigger);
}

/** Whether the entry books this PRD on a trigger other than `own`. */
const isAnothers = (entry: Entry, prd: string, own: (string | undefined)[]): boolean =>
  entry.id === prd && isBooked(entry) && !own.includes(entry.trigger);

/** Gives the parent its state back, unless the claim is a shared one that now serves a booking other than `own`. */
export async function releaseClaim(task: PendingChange, own: (string | undefined)[], comment?: string): Promise<void> {
  const { prd: id, claims, ledger } = task;
  if (!claims.inTracker) return;
  const tracker = await task.tracker();
  const prd = claims.claimant(id, task.parentOf(id));
  const servesAnother = async () =>
    claims.shared &&
    (await ledger.refresh().catch(() => ledger.read())).entries.some((entry) => isAnothers(entry, id, own));
  if (!prd || (await tracker.claimOf(prd)) !== "scheduled" || (await servesAnother())) return;

  task.progress("releasing the claim");
  if (!comment) await tracker.draft(prd, "unscheduled");
  else await tracker.commit([{ prd, state: "unscheduled", comment }], `Release the claim on PRD ${id}`);
  if (await servesAnother()) await tracker.draft(prd, "scheduled");
}

/** A label does not say whose claim it is. If the PRD was booked again while the label came off, this puts it back. */
export async function keepLaterClaim(task: PendingChange, prd: Prd, own: (string | undefined)[]): Promise<void> {
  if (!task.claims.shared) return;
  const isRebooked = (await task.ledger.refresh()).entries.some(
    (entry) => isAnothers(entry, prd.id, own) && (entry.slot ?? 0) > task.clock.now(),
  );
  if (isRebooked) await (await task.tracker()).draft(prd, "scheduled");
}

/** Runs an undo. Where that fails too, it says so in the notes and the journal keeps the PRD for the next run. */
export async function undoing<T>({ prd, journal, outcome }: PendingChange, undo: () => Promise<T>) {
  try {
    const result = await undo();
    journal.end(prd);
    return result;
  } catch (error) {
    outcome.notes.push(
      `Undoing it did not finish: ${diagnosticsOf(error)[0].summary}. The next afk apply does the rest.`,
    );
    return undefined;
  }
}
