import { AfkError, diagnosticsOf } from "../core/diagnostics.ts";
import type { FileChange } from "../git/checkout-port.ts";
import { releaseEntry } from "../ledger/edits.ts";
import type { LedgerState } from "../ledger/ledger.ts";
import { type Entry, workerStarted } from "../model/entry.ts";
import type { Reconcile } from "../plan/changeset.ts";
import type { Replay } from "../plan/replay.ts";
import { triggerName } from "../runners/index.ts";
import { LostRace } from "./placement.ts";
import { disarmTrigger, type PendingChange } from "./steps.ts";
import { keepLaterClaim, today } from "./undo.ts";

/** The entry as the ledger has it now, unless it has been reconciled or taken over from elsewhere. */
const stillOpen = ({ entries }: LedgerState, planned: Entry): Entry | undefined =>
  entries.find(({ path, trigger, reconciled }) => path === planned.path && trigger === planned.trigger && !reconciled);

/** The edit of the run's entry. Its row stays: the manifest says what was meant to run. */
export function settleEntry(
  state: LedgerState,
  { entry: planned, state: run, haltsInLedger }: Replay,
  stamp?: string,
): FileChange[] {
  const entry = stillOpen(state, planned);
  if (!entry) return [];
  if (run === "missed" && workerStarted(entry)) throw new LostRace(entry.id, "started");
  if (entry.slot !== planned.slot || (entry.outcome && entry.outcome !== planned.outcome))
    throw new LostRace(entry.id, "changed");
  return releaseEntry(state, entry, {
    stamp,
    dropRow: false,
    // On GitHub, /afk-worker leaves its result in comments and PRs, which nobody reads again after the stamp.
    result: stamp && planned.outcome ? planned : undefined,
    ...(stamp && haltsInLedger && { haltsInLedger: true, fingerprints: haltsInLedger }),
  });
}

/** The stamp comes last, so a run that was interrupted is planned again, and each step before it can be repeated. */
async function recordResult(task: PendingChange<Reconcile>, mayStamp: boolean): Promise<void> {
  const { ledger, progress } = task;
  const { replay } = task.change;
  const { entry, state, claimed, edits } = replay;
  const tracker = await task.tracker();
  const run = `${entry.id} from the night of ${entry.night}`;
  if (!stillOpen(await ledger.refresh(), entry)) return;
  if (state === "missed") {
    // A worker that starts late takes the label or the entry, so both are read again before they are released.
    if (claimed && (await task.claims.isTaken?.(tracker, claimed.id))) throw new LostRace(entry.id, "started");
    progress("releasing its ledger entry");
    await ledger.update((now) => ({ subject: `Release ${run}`, files: settleEntry(now, replay) }));
  }
  progress("updating the tracker");
  if (edits.length > 0) await tracker.commit(edits, `Reconcile PRD ${run}`);
  if (claimed) await keepLaterClaim(task, claimed, [entry.trigger]);
  if (!mayStamp) return;
  progress("stamping its ledger entry");
  await ledger.update((now) => ({ subject: `Reconcile ${run}`, files: settleEntry(now, replay, today(task)) }));
}

/** A runner that is down is no outage here, since most runs are reconciled without asking their runner. */
export async function reconcile(task: PendingChange<Reconcile>): Promise<void> {
  const { disarm, notes } = task.change.replay;
  const failure = disarm && (await disarmTrigger(task, disarm).then(() => undefined, diagnosticsOf));
  await recordResult(task, !failure);
  task.outcome.notes.push(...notes);
  if (!failure) return;
  task.outcome.notes.push(
    `It is released, but it may still be armed: ${triggerName(disarm)}`,
    "Run afk reconcile again once its runner answers.",
  );
  throw new AfkError(...failure);
}
