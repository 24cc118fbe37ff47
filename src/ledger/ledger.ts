import type { FileChange } from "../git/checkout-port.ts";
import type { Entry } from "../model/entry.ts";

export interface LedgerState {
  /** Oldest night first. */
  entries: Entry[];
  /** The text of each night's `_scheduled.md`. */
  manifests: Map<string, string>;
  /** For each night, when the window opened in the user's latest commit that placed a booking. */
  windowOpens: Map<string, number>;
}

export interface LedgerCommit {
  subject: string;
  /** No files, no commit. */
  files: FileChange[];
  /** Kept as an `Afk-Window: <night> <time>` trailer, which is how a later plan sees that the window was edited. */
  window?: { night: string; opens: number };
}

export interface LedgerReader {
  /** As last fetched. `live` is every night that has an unreconciled entry or is at most three days past. */
  read(scope?: "live" | "all"): Promise<LedgerState>;
}

export interface Ledger extends LedgerReader {
  /**
   * Fetches, builds a commit on the live state and pushes it. Where the tip has moved, it builds again, so `build`
   * must be idempotent; it may throw. A refused push or an unreachable origin is an Outage.
   */
  update(build: (state: LedgerState) => LedgerCommit): Promise<void>;
  /** Fetches, then reads the live state. */
  refresh(): Promise<LedgerState>;
}
