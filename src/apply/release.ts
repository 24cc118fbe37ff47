import type { Outcome } from "../generated/schemas.ts";
import { releaseEntry } from "../ledger/edits.ts";
import { type Entry, workerStarted } from "../model/entry.ts";
import type { Prd } from "../model/prd.ts";
import { routineUrl } from "../runners/routines/routines.ts";
import type { TrackerEdit } from "../trackers/tracker.ts";
import { disarmRoutine, type Job } from "./steps.ts";
import { claimant, stillArmedNote, today } from "./undo.ts";

export function releaseEdit(prd: Prd, date: string): TrackerEdit {
  return { prd, state: "released", comment: `Claim released on ${date} with afk release.` };
}

/** A booking that no worker touched loses its row, as in a cancel, and so can be made again in the same night. */
export const releaseOptions = (entry: Entry, stamp: string | undefined) => ({
  stamp: entry.reconciled ? undefined : stamp,
  dropRow: entry.phase === "scheduled" || entry.phase === "released",
});

/** Frees a PRD whatever its state. `triggers` are its routines that may be armed. */
export async function release(job: Job, held: Entry[], triggers: string[], outcome: Outcome): Promise<void> {
  const { prd, notes } = outcome;
  const failures = new Map<string | undefined, unknown>();
  job.journal.begin({ prd });
  for (const trigger of triggers) {
    const entry = held.find((each) => each.trigger === trigger);
    try {
      await disarmRoutine(job, prd, trigger);
      if (entry?.phase === "scheduled" && !entry.mine)
        notes.push(`Only its owner can switch off ${routineUrl(trigger)}. Its worker will exit.`);
    } catch (error) {
      // A one-off routine whose worker has started has switched itself off.
      if (workerStarted(entry)) continue;
      failures.set(trigger, error);
      notes.push(stillArmedNote(trigger));
    }
  }

  for (const planned of held) {
    const { path, trigger, night } = planned;
    job.terminal.progress(`${prd}: releasing its ledger entry`);
    await job.ledger.update((state) => {
      const entry = state.entries.find((each) => each.path === path && each.trigger === trigger);
      const stamp = failures.has(trigger) ? undefined : today(job);
      return {
        subject: `Release ${prd} from the night of ${night}`,
        files: entry ? releaseEntry(state, entry, releaseOptions(planned, stamp)) : [],
      };
    });
  }

  const parent = claimant(job, prd);
  if (parent && (await job.tracker.claimOf(parent)))
    await job.tracker.commit([releaseEdit(parent, today(job))], `Release the claim on PRD ${prd}`);
  job.journal.end(prd);
  for (const error of failures.values()) throw error;
}
