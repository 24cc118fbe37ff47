import type { Outcome } from "../generated/schemas.ts";
import type { FileChange } from "../git/checkout-port.ts";
import { succeeded } from "../history/state.ts";
import { releaseEntry } from "../ledger/edits.ts";
import { type LedgerState, runsIn } from "../ledger/ledger.ts";
import { type Entry, workerStarted } from "../model/entry.ts";
import type { Release } from "../plan/changeset.ts";
import { runnerFor, triggerName } from "../runners/index.ts";
import { disarmTrigger, type Execution, runnerOf } from "./steps.ts";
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
async function switchOff(context: Execution, { prd, entries, triggers }: Release, notes: string[]) {
  const failures = new Map<string | undefined, unknown>();
  for (const trigger of triggers) {
    const entry = entries.find((each) => each.trigger === trigger);
    const runner = await runnerOf(context, trigger);
    try {
      await disarmTrigger(context, prd, trigger);
      await runner.stop?.(trigger);
      if (entry?.phase === "scheduled" && !entry.mine && runnerFor(trigger).traits.visibleFrom !== "repo")
        notes.push(`Only its owner can switch off ${triggerName(trigger)}. Its worker will exit.`);
    } catch (error) {
      // A routine whose worker has started has switched itself off.
      if (workerStarted(entry) && !runner.stop) continue;
      failures.set(trigger, error);
      notes.push(stillArmedNote(trigger));
    }
  }
  return failures;
}

export async function release(context: Execution, change: Release, { notes }: Outcome): Promise<void> {
  const { prd, entries, triggers } = change;
  context.journal.begin({ prd });
  const failures = await switchOff(context, change, notes);

  for (const entry of entries) {
    context.terminal.progress(`${prd}: releasing its ledger entry`);
    await context.ledger.update((state) => ({
      subject: `Release ${prd} from the night of ${entry.night}`,
      files: freeEntry(state, entry, failures.has(entry.trigger) ? undefined : today(context)),
    }));
  }

  const parent = context.claims.claimant(prd, context.parentOf(prd));
  const tracker = await context.tracker();
  if (parent && (await tracker.claimOf(parent))) {
    const comment = `Claim released on ${today(context)} with afk release.`;
    await tracker.commit([{ prd: parent, state: "released", comment }], `Release the claim on PRD ${prd}`);
    await keepLaterClaim(context, parent, triggers);
  }
  context.journal.end(prd);
  for (const error of failures.values()) throw error;
  const unstarted = triggers.filter((trigger) => !workerStarted(entries.find((entry) => entry.trigger === trigger)));
  for (const trigger of unstarted) await keepOff(context, prd, trigger);
}
