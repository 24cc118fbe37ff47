import type { FileChange } from "../git/checkout-port.ts";
import type { Entry } from "../model/entry.ts";
import type { Prd, Slice } from "../model/prd.ts";
import type { Pull, Pulls } from "../model/pull.ts";

export interface TrackerEdit {
  prd: Prd;
  /** The edit is on this slice, not on the parent. */
  slice?: Slice;
  /**
   * `unscheduled` undoes `scheduled` alone, and `released` undoes `in-progress` too. Both give back the earlier state.
   * `ready-for-agent` undoes `needs-info` alone.
   */
  state?: "scheduled" | "in-progress" | "needs-info" | "ready-for-agent" | "unscheduled" | "released";
  /** One line. It is skipped where it already stands at or after the latest `Scheduled for` comment. */
  comment?: string;
  /** Someone else's text, put under the comment in a code fence so that it stays text. */
  quote?: string;
}

export interface ReadOptions {
  /** Adds the PRDs that only afk's own workers can take. */
  own: boolean;
  /** Ids as a user types them. A tracker may then leave out other PRDs, except those that block these. */
  only?: string[];
  /** With `only`: the caller needs just their states and claims, so a tracker may leave out slices and text. */
  claimsOnly?: boolean;
  /** Asked only where a ready slice mirrors an issue. Such a slice is closed with it, whatever its file says. */
  closedByMerges?: Pulls["closedByMerges"];
}

export interface TrackerReader {
  /** The PRDs that are not archived, in order of id. */
  read(options: ReadOptions): Promise<Prd[]>;
  isIntegrationPr(prd: Pick<Prd, "id" | "issue">, pull: Pull): boolean;
  /** The entries, amended by the claims of workers that bypass the ledger. Pure. */
  withClaims(entries: Entry[], prds: Prd[], now: number): Entry[];
  /** The entries (after `withClaims`), amended by the results of such workers. */
  withResults(entries: Entry[], prds: Prd[], pulls: Pulls): Promise<Entry[]>;
  /** What the edits would change, as texts to diff. */
  preview(edits: TrackerEdit[]): Promise<FileChange[]>;
  /** What `prepare` would change, a line each. Throws where the tracker cannot be written. */
  preparations(): Promise<string[]>;
}

export interface Tracker extends TrackerReader {
  /** Makes what claims need. Called once, before anything else is changed. */
  prepare(): Promise<void>;
  /** The parent's claim, read afresh; in markdown, that of the working tree or else of HEAD. */
  claimOf(prd: Prd): Promise<"scheduled" | "in-progress" | undefined>;
  /** Sets or undoes a claim with no comment and no commit. */
  draft(prd: Prd, state: "scheduled" | "unscheduled"): Promise<void>;
  /** Shows that a local run has started or ended. Only a tracker that can do so with no commit has this. */
  showRun?(prd: Prd, state: "in-progress" | "released"): Promise<void>;
  /** Idempotent. In markdown it is one commit, which takes in a draft. */
  commit(edits: TrackerEdit[], subject: string): Promise<void>;
}
