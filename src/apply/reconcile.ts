import { Outage } from "../core/diagnostics.ts";
import { iso } from "../core/time.ts";
import { localDate } from "../core/zone.ts";
import type { Outcome } from "../generated/schemas.ts";
import type { FileChange } from "../git/checkout-port.ts";
import { releaseEntry } from "../ledger/edits.ts";
import type { LedgerState } from "../ledger/ledger.ts";
import { type Entry, workerStarted } from "../model/entry.ts";
import type { Replay } from "../plan/replay.ts";
import { routineUrl } from "../runners/routines/routines.ts";
import { conclude } from "./outcomes.ts";
import { LostRace } from "./placement.ts";
import type { Effects } from "./steps.ts";

/** The entry as the ledger has it now, unless it has been reconciled or taken over from elsewhere. */
const stillOpen = ({ entries }: LedgerState, planned: Entry): Entry | undefined =>
  entries.find(({ path, trigger, reconciled }) => path === planned.path && trigger === planned.trigger && !reconciled);

/** The edit of the run's entry. Its row stays: the manifest says what was meant to run. */
export function settleEntry(state: LedgerState, { entry: planned, state: run }: Replay, stamp?: string): FileChange[] {
  const entry = stillOpen(state, planned);
  if (!entry) return [];
  if (run === "missed" && workerStarted(entry)) throw new LostRace(entry.id, "started");
  if (entry.slot !== planned.slot || (entry.outcome && entry.outcome !== planned.outcome))
    throw new LostRace(entry.id, "changed");
  return releaseEntry(state, entry, { stamp, dropRow: false });
}

type Disarm = (trigger: string) => Promise<{ error: unknown } | undefined>;

/** Gives the failure back, since the run is released all the same. A service that is down is asked only once. */
function disarmer({ routines }: Effects): Disarm {
  let outage: { error: unknown } | undefined;
  return async (trigger) => {
    try {
      if (!outage) await routines.disarm(trigger);
      return outage;
    } catch (error) {
      if (error instanceof Outage) outage = { error };
      return { error };
    }
  };
}

/** A shared claim has no owner, so one that came off while the PRD was being booked again is put back. */
async function keepLaterClaim({ tracker, ledger, clock }: Effects, { entry, claimed }: Replay): Promise<void> {
  if (!claimed || !tracker.sharedClaims) return;
  const isBooked = (await ledger.refresh()).entries.some(
    ({ id, trigger, phase, reconciled, slot = 0 }) =>
      id === entry.id && trigger !== entry.trigger && phase === "scheduled" && !reconciled && slot > clock.now(),
  );
  if (isBooked) await tracker.draft(claimed, "scheduled");
}

/** The stamp comes last, so a run that was interrupted is planned again, and each step before it can be repeated. */
async function bringHome(effects: Effects, replay: Replay, mayStamp: boolean): Promise<void> {
  const { tracker, ledger, terminal, clock, timezone } = effects;
  const { entry, state, claimed, edits } = replay;
  const run = `${entry.id} from the night of ${entry.night}`;
  if (!stillOpen(await ledger.refresh(), entry)) return;
  if (state === "missed") {
    // A worker that starts late takes the shared claim or the entry, so both are looked at again before they go.
    if (claimed && tracker.sharedClaims && (await tracker.claimOf(claimed)) === "in-progress")
      throw new LostRace(entry.id, "started");
    terminal.progress(`${entry.id}: releasing its ledger entry`);
    await ledger.update((now) => ({ subject: `Release ${run}`, files: settleEntry(now, replay) }));
  }
  terminal.progress(`${entry.id}: updating the tracker`);
  if (edits.length > 0) await tracker.commit(edits, `Reconcile PRD ${run}`);
  await keepLaterClaim(effects, replay);
  if (!mayStamp) return;
  terminal.progress(`${entry.id}: stamping its ledger entry`);
  const stamp = localDate(clock.now(), timezone);
  await ledger.update((now) => ({ subject: `Reconcile ${run}`, files: settleEntry(now, replay, stamp) }));
}

export async function reconcile(effects: Effects, replays: Replay[]): Promise<Outcome[]> {
  const disarm = disarmer(effects);
  const outcomes: Outcome[] = [];
  let stopped = false;
  for (const replay of replays) {
    const { id: prd, slot, trigger } = replay.entry;
    const outcome: Outcome = {
      prd,
      title: replay.title,
      action: "reconcile",
      result: "skipped",
      slot: slot === undefined ? undefined : iso(slot),
      trigger,
      notes: [],
    };
    outcomes.push(outcome);
    if (stopped) continue;

    if (replay.disarm) effects.terminal.progress(`${prd}: switching its routine off`);
    const failure = replay.disarm ? await disarm(replay.disarm) : undefined;
    const outage = await conclude(outcome, async () => {
      await bringHome(effects, replay, !failure);
      outcome.notes.push(...replay.notes);
      if (!failure) return;
      outcome.notes.push(
        `It is released, but its routine may still be armed: ${routineUrl(replay.disarm ?? "")}`,
        "Run afk reconcile again once the service answers.",
      );
      throw failure.error;
    });
    // The other runs can do without the service, but not without the ledger or the tracker.
    stopped = outage !== undefined && outage !== failure?.error;
  }
  return outcomes;
}
