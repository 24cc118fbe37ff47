// Which runs of the ledger the morning is about.
import { DAY } from "../../core/time.ts";
import { type LedgerState, runsIn } from "../../ledger/ledger.ts";
import { type Entry, workerStarted } from "../../model/entry.ts";

/** How long a run is news, even with nothing left to do about it. */
const FRESH = 2 * DAY;

/** A cancel drops the manifest row, and what was cancelled is no run. */
const wasCancelled = (entry: Entry): boolean =>
  entry.reconciled && !entry.listed && !workerStarted(entry) && !entry.missed;

/** Every run and booking, in the order in which they ran or will run. */
export const realRuns = (ledger: Pick<LedgerState, "past" | "entries">): Entry[] =>
  runsIn(ledger).filter((entry) => entry.phase !== "broken" && !wasCancelled(entry));

export const timeOfRun = ({ slot, night }: Entry): number => slot ?? Date.parse(night) + DAY;

export const isFresh = (entry: Entry, now: number): boolean => now - timeOfRun(entry) < FRESH;

export function groupBy<T>(items: T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return groups;
}

/** One PRD's runs up to the one that is shown. */
export interface Thread {
  entry: Entry;
  earlier: Entry[];
  superseded: boolean;
}

export const runsOf = ({ entry, earlier }: Pick<Thread, "entry" | "earlier">): Entry[] => [...earlier, entry];

/** Each PRD's latest run, or its latest of this night. The newest comes last. */
export function threadsOf(runs: Entry[], night?: string): Thread[] {
  const threads = [...groupBy(runs, ({ id }) => id).values()].flatMap((own) => {
    const at = own.findLastIndex((entry) => entry.night === (night ?? entry.night));
    const entry = own[at];
    return entry ? { entry, earlier: own.slice(0, at), superseded: at < own.length - 1 } : [];
  });
  return threads.sort((a, b) => timeOfRun(a.entry) - timeOfRun(b.entry));
}
