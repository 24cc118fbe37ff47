import type { FileChange } from "../repo/checkout-port.ts";

/**
 * - `scheduled`: no worker has touched it.
 * - `working`: in progress, with no outcome.
 * - `ended`: it has an outcome.
 * - `released`: given up before any worker touched it.
 * - `handed-back`: set by a tracker whose workers bypass the ledger, where the claim is off after the slot.
 * - `broken`: it cannot be read; `problem` says why.
 */
export type Phase = "scheduled" | "working" | "ended" | "released" | "handed-back" | "broken";

export interface Entry {
  night: string;
  /** The file's name without `.md`. */
  id: string;
  path: string;
  text: string;
  title: string;
  phase: Phase;
  problem?: string;
  /** These two come from the manifest row where the entry lacks them. */
  trigger?: string;
  slot?: number;
  /** `success`, `halt-3d` and so on; undefined while pending. */
  outcome?: string;
  pr?: string;
  closed: string[];
  needsInfo: string[];
  rca?: string;
  /** Set where the worker itself put the RCA on the tracker. */
  rcaPosted?: boolean;
  reconciled: boolean;
  /** Whether the night's manifest has its row. A cancel drops the row; a release from outside keeps it. */
  listed: boolean;
  /** Whether the commit that brought its trigger id has the user's author email. */
  mine: boolean;
  /** The time of that commit. */
  bookedAt?: number;
}

export const workerStarted = (entry: Entry | undefined): boolean =>
  entry?.phase === "working" || entry?.phase === "ended";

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
