// The runs in the ledger, in order and by PRD.
import { groupBy } from "../core/group.ts";
import { DAY } from "../core/time.ts";
import { type LedgerState, runsIn } from "../ledger/ledger.ts";
import { type Entry, workerStarted } from "../model/entry.ts";
import { idKey, type Prd, type Slice } from "../model/prd.ts";

export type LedgerRuns = Pick<LedgerState, "past" | "entries">;

/** A cancel drops the booking's row from the manifest, which tells it from a missed run. */
const wasCancelled = (entry: Entry): boolean =>
  entry.reconciled && !entry.listed && !workerStarted(entry) && !entry.missed;

/** Every run and booking, in the order in which they ran or will run. */
export const realRuns = (ledger: LedgerRuns): Entry[] =>
  runsIn(ledger).filter((entry) => entry.phase !== "broken" && !wasCancelled(entry));

/** By PRD, the runs that a worker started, oldest first. */
export const startedRuns = (ledger: LedgerRuns): Map<string, Entry[]> =>
  groupBy(runsIn(ledger).filter(workerStarted), ({ id }) => id);

/** The branches that afk gave to its runs. */
export const runBranches = (ledger: LedgerRuns): Set<string> =>
  new Set(runsIn(ledger).flatMap((run) => (workerStarted(run) && run.assignment?.branch) || []));

export const timeOfRun = ({ slot, night }: Entry): number => slot ?? Date.parse(night) + DAY;

/** For two days a run is shown even where nothing is left to do about it. */
export const isFresh = (entry: Entry, now: number): boolean => now - timeOfRun(entry) < 2 * DAY;

/** The PRD's slices that an entry lists, however it writes their ids. */
export function slicesNamed(prd: Prd | undefined, refs: string[]): Slice[] {
  const wanted = new Set(refs.map(idKey));
  return prd?.slices.filter((slice) => wanted.has(idKey(slice.id))) ?? [];
}

export interface LatestRun {
  entry: Entry;
  /** The PRD's runs before it, oldest first. */
  earlier: Entry[];
  /** It is the latest only of its night: the PRD has been booked again since. */
  superseded?: boolean;
}

export const runsOf = ({ entry, earlier }: LatestRun): Entry[] => [...earlier, entry];

export const byTime = (a: LatestRun, b: LatestRun): number => timeOfRun(a.entry) - timeOfRun(b.entry);

/** Each PRD's latest run, or its latest of this night. The newest comes last. */
export function latestRuns(runs: Entry[], night?: string): LatestRun[] {
  const latest = [...groupBy(runs, ({ id }) => id).values()].flatMap((own) => {
    const at = own.findLastIndex((entry) => entry.night === (night ?? entry.night));
    const entry = own[at];
    return entry ? { entry, earlier: own.slice(0, at), superseded: at < own.length - 1 } : [];
  });
  return latest.sort(byTime);
}
