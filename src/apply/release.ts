import type { FileChange } from "../git/checkout-port.ts";
import { succeeded } from "../history/state.ts";
import { releaseEntry } from "../ledger/edits.ts";
import { type LedgerState, runsIn } from "../ledger/ledger.ts";
import { type Entry, workerStarted } from "../model/entry.ts";
import type { Release } from "../plan/changeset.ts";
import { runnerFor, triggerName } from "../runners/index.ts";
import { disarmTrigger, type PendingChange, runnerOf } from "./steps.ts";
import { keepLaterClaim, keepOff, stillArmedNote, today } from "./undo.ts";

/** A booking that no worker touched loses its row, as in a cancel, and so can be made again in the same night. */
function freeEntry(state: LedgerState, planned: Entry, stamp: string | undefined): FileChange[] {
  const entry = runsIn(state).find(({ path, trigger }) => path === planned.path && trigger === planned.trigger);
  if (!entry) return [];
  const dropRow = planned.phase === "scheduled" || planned.phase === "released";
  const dismissed = entry.phase === "ended" && !succeeded(entry);
  return releaseEntry(state, entry, { stamp, dropRow, dismissed });
}

/** Returns the failures, by trigger. */
async function switchOff(task: PendingChange<Release>) {
  const { entries, triggers } = task.change;
  const failures = new Map<string | undefined, unknown>();
  for (const trigger of triggers) {
    const entry = entries.find((each) => each.trigger === trigger);
    const runner = await runnerOf(task, trigger);
    try {
      await disarmTrigger(task, trigger);
      await runner.stop?.(trigger);
      if (entry?.phase === "scheduled" && !entry.mine && runnerFor(trigger).traits.visibleFrom !== "repo")
        task.outcome.notes.push(`Only its owner can switch off ${triggerName(trigger)}. Its worker will exit.`);
    } catch (error) {
      // A routine whose worker has started has switched itself off.
      if (workerStarted(entry) && !runner.stop) continue;
      failures.set(trigger, error);
      task.outcome.notes.push(stillArmedNote(trigger));
    }
  }
  return failures;
}

export async function release(task: PendingChange<Release>): Promise<void> {
  const { prd, entries, triggers } = task.change;
  task.journal.begin({ prd });
  const failures = await switchOff(task);

  for (const entry of entries) {
    task.progress("releasing its ledger entry");
    await task.ledger.update((state) => ({
      subject: `Release ${prd} from the night of ${entry.night}`,
      files: freeEntry(state, entry, failures.has(entry.trigger) ? undefined : today(task)),
    }));
  }

  const parent = task.claims.claimant(prd, task.parentOf(prd));
  const tracker = await task.tracker();
  if (parent && (await tracker.claimOf(parent))) {
    const comment = `Claim released on ${today(task)} with afk release.`;
    await tracker.commit([{ prd: parent, state: "released", comment }], `Release the claim on PRD ${prd}`);
    await keepLaterClaim(task, parent, triggers);
  }
  task.journal.end(prd);
  for (const error of failures.values()) throw error;
  const unstarted = triggers.filter((trigger) => !workerStarted(entries.find((entry) => entry.trigger === trigger)));
  for (const trigger of unstarted) await keepOff(task, trigger);
}
