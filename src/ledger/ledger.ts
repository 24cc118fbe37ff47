import type { FileChange } from "../git/checkout-port.ts";
import type { Entry } from "../model/entry.ts";

export interface LedgerState {
  /** Oldest night first. */
  entries: Entry[];
  /**
   * Runs outside `entries`, in the order in which they ran: the earlier runs that a new booking set aside, and those of
   * nights that are no longer live which left an assignment, closed slices, a halt or a PR. For the latter, `mine` is
   * not worked out.
   */
  past: Entry[];
  /** The text of each night's `_scheduled.md`. */
  manifests: Map<string, string>;
  /** For each night, when the window opened in the user's latest commit that placed a booking. */
  windowOpens: Map<string, number>;
}

const ranBefore = (a: Entry, b: Entry): number =>
  a.night === b.night ? (a.slot ?? 0) - (b.slot ?? 0) : a.night < b.night ? -1 : 1;

export const inOrder = (runs: Entry[]): Entry[] => runs.toSorted(ranBefore);

/** `past` and `entries` together, in the order in which they ran or will run. */
export const runsIn = ({ past, entries }: Pick<LedgerState, "past" | "entries">): Entry[] =>
  inOrder([...past, ...entries]);

export interface LedgerCommit {
  /** In plain words, such as "Book 012". It is put in the form of Conventional Commits. */
  subject: string;
  /** No files, no commit. */
  files: FileChange[];
  /** Kept as an `Afk-Window: <night> <time>` trailer, which is how a later plan sees that the window was edited. */
  window?: { night: string; opens: number };
}

/**
 * `live` is every night that has an unreconciled entry or is at most three days past. In either scope, `mine` and
 * `bookedAt` are worked out for those nights alone.
 */
export type LedgerScope = "live" | "all";

export interface LedgerReader {
  /** As of this process's last fetch. */
  read(scope?: LedgerScope): Promise<LedgerState>;
}

export interface Ledger extends LedgerReader {
  /**
   * Builds a commit on the live state and pushes it. Where origin's tip has moved, it builds again, so `build`
   * must be idempotent; it may throw. A refused push or an unreachable origin is an Outage.
   */
  update(build: (state: LedgerState) => LedgerCommit): Promise<void>;
  /** Fetches, then reads the live state. */
  refresh(): Promise<LedgerState>;
  /** The live state as this clone last fetched or pushed it. It opens no connection, so it works while origin is down. */
  lastFetched(): Promise<LedgerState>;
}
