// The tracker, the ledger and GitHub, read for a few PRDs in the way that the queue reads them.

import { groupBy } from "../core/group.ts";
import { guessByName, type PullGuess } from "../history/pulls.ts";
import type { LatestRun } from "../history/runs.ts";
import { type LedgerState, runsIn } from "../ledger/ledger.ts";
import type { Entry } from "../model/entry.ts";
import type { Prd } from "../model/prd.ts";
import type { Pulls } from "../model/pull.ts";
import type { Existing } from "../plan/existing.ts";
import { ledgerAlone, observe, type Sources } from "../survey/observe.ts";
import { withLateStarters } from "../survey/reconcile.ts";

/** Offline, a tracker on GitHub cannot be read at all. */
export const isTrackerUnread = (sources: Sources): boolean => sources.offline && sources.claims.shared;

/** On GitHub, /afk-worker leaves its result on the tracker, and none in the ledger. */
export const bypassesLedger = (sources: Sources): boolean => sources.claims.shared && !sources.own;

/** `prds` know the issues that they mirror, by which a PR may name them too. */
export async function pullGuessOf(sources: Sources, runs: Entry[], prds: Prd[] = []): Promise<PullGuess> {
  const tracker = await sources.tracker();
  const namesPrd: PullGuess = (run, pull) => tracker.isIntegrationPr(prds.find(({ id }) => id === run.id) ?? run, pull);
  return guessByName(runs, namesPrd, bypassesLedger(sources));
}

/** A tracker looks only for the open PR of a reconciled run, but the runs that are shown are wanted in full. */
async function withResults(existing: Existing, shown: LatestRun[], sources: Sources, pulls: Pulls): Promise<Existing> {
  const isShown = (entry: Entry) => entry.reconciled && shown.some((latest) => latest.entry.path === entry.path);
  const asked = existing.entries.map((entry) => (isShown(entry) ? { ...entry, reconciled: false } : entry));
  const found = await (await sources.tracker()).withResults(asked, existing.prds, pulls);
  const stamped = new Set(existing.entries.filter(({ reconciled }) => reconciled).map(({ path }) => path));
  return { ...existing, entries: found.map((entry) => ({ ...entry, reconciled: stamped.has(entry.path) })) };
}

/** The result of an `unfinished` run is looked up only where it may still ask: its PRD has an open slice that is not ready. */
export async function observeRuns(
  certain: LatestRun[],
  unfinished: LatestRun[],
  ledger: LedgerState,
  sources: Sources,
  pulls: Pulls | undefined,
): Promise<Existing> {
  const ids = new Set([...certain, ...unfinished].map(({ entry }) => entry.id));
  // The queue judges a stacked PRD by the runs of those beneath it. A set's loop also visits what is added during it.
  const stacked = groupBy(
    runsIn(ledger).filter(({ assignment }) => assignment?.after),
    ({ id }) => id,
  );
  for (const id of ids) for (const { assignment } of stacked.get(id) ?? []) ids.add(assignment?.after ?? id);
  const theirs = (runs: Entry[]) => runs.filter(({ id }) => ids.has(id));
  const state = { ...ledger, entries: theirs(ledger.entries), past: theirs(ledger.past) };
  if (isTrackerUnread(sources) || ids.size === 0) return ledgerAlone(state, sources);

  const narrowed: Sources = { ...sources, ledger: { read: async () => state } };
  const observed = await observe(narrowed, { pulls: pulls !== undefined, only: [] });
  const mayAsk = ({ entry }: LatestRun) =>
    observed.prds.some(({ id, slices }) => id === entry.id && slices.some(({ open, ready }) => open && !ready));
  const shown = [...certain, ...unfinished.filter(mayAsk)];
  const existing = sources.claims.shared && pulls ? await withResults(observed, shown, sources, pulls) : observed;
  return withLateStarters(sources, existing);
}
