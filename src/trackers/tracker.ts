import type { ClaimsMode } from "../claims/index.ts";
import type { Terminal } from "../core/terminal.ts";
import type { Clock } from "../core/time.ts";
import type { FileChange, Files } from "../git/checkout-port.ts";
import type { Repo } from "../git/repo.ts";
import type { GitHubApi } from "../github/api.ts";
import type { Entry } from "../model/entry.ts";
import type { Notice } from "../model/notice.ts";
import type { Labels, Prd, Slice } from "../model/prd.ts";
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
  /** For a tracker on a service, in place of the comment. */
  notice?: Notice;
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
  isIntegrationPr(prd: Pick<Prd, "id" | "issue" | "folder">, pull: Pull): boolean;
  /** The entries, amended by the claims of workers that bypass the ledger. Pure. */
  withClaims(entries: Entry[], prds: Prd[], now: number): Entry[];
  /** The entries (after `withClaims`), amended by the results of such workers. */
  withResults(entries: Entry[], prds: Prd[], pulls: Pulls): Promise<Entry[]>;
  /** What the edits would change, as texts to diff. */
  preview(edits: TrackerEdit[]): Promise<FileChange[]>;
  /** What `prepare` would change, a line each. Throws where the tracker cannot be written. */
  preparations(): Promise<string[]>;
}

/** The edits come first, then the moves. A move's target folder may not exist yet. */
export interface Closing {
  edits: { path: string; text: string }[];
  moves: { from: string; to: string }[];
}

/** How a run closes what it has built. */
export interface TrackerDelivery {
  /** For a tracker in the repo, where a slice's commit closes it. */
  files?: {
    folders: string[];
    /** Whether a path within those folders is the tracker's, so that only afk may edit it. */
    owns(path: string): boolean;
    /** `left` names the slice's boxes that the agent did not do. */
    close(files: Files, slice: Slice, left: string[]): Closing;
    /** The text that resolves a conflict in one of its files, where afk can tell it without an agent. */
    merge?(texts: { base: string; ours: string; theirs: string }): string | undefined;
    /** The boxes that a PR leaves open, although it delivers the slices that are `built`. */
    leftOpen?(files: Files, prd: Prd, built: { id: string }[]): { byAgent: string[]; forPerson: string[] };
  };
  /** The last lines of the PR's body. `isWhole` is set where no slice stays open. */
  closingLines(prd: Prd, built: { id: string }[], isWhole: boolean): string[];
}

export interface Tracker extends TrackerReader {
  deliver: TrackerDelivery;
  /** Makes what claims need. Called once, before anything else is changed. */
  prepare(): Promise<void>;
  /** The parent's claim, read afresh; in markdown, that of the working tree or else of HEAD. */
  claimOf(prd: Prd): Promise<"scheduled" | "in-progress" | undefined>;
  /** Sets or undoes a claim with no comment and no commit. */
  draft(prd: Prd, state: "scheduled" | "unscheduled"): Promise<void>;
  /** Shows a run's start, question or end. Only a tracker that can do so with no commit has this. */
  showRun?(edit: TrackerEdit): Promise<void>;
  /** Idempotent. In markdown it is one commit, which takes in a draft. */
  commit(edits: TrackerEdit[], subject: string): Promise<void>;
}

export interface TrackerContext {
  repo: Repo;
  labels: Labels;
  /** Whether the setting `claims` lets afk write to the tracker. */
  mayClaim: boolean;
  /** Whether the repo's worker is one of afk's own. */
  own: boolean;
  offline: boolean;
  clock: Clock;
  terminal: Terminal;
  gitHub(): Promise<GitHubApi>;
}

/** A kind of tracker. Every command loads this part, so `open` loads the rest. */
export interface TrackerModule {
  /** The folders of the repo that hold it. A service has none. */
  folders: string[];
  /** Where its claims are kept, if the setting `claims` has no say in that. */
  claims?: ClaimsMode;
  /** Set where `/afk-worker` can take none of its PRDs. */
  ownWorkersOnly?: boolean;
  /** Whether the repo's files show that it is in use. */
  detect(repo: Pick<Repo, "has" | "checkout">): Promise<boolean>;
  words: {
    /** Where the PRDs are, as in "files under .scratch/". */
    place: string;
    /** The heading and the text of the issue-tracker.md that `afk setup` writes. */
    heading: string;
    guide: string;
    /** How a person's issue-tracker.md names it, in lower case. */
    named: RegExp;
    /** The header of its column in triage-labels.md. */
    labelColumn?: RegExp;
    /** What stands before a label in that column and is no part of it. */
    labelPrefix?: RegExp;
    /** What to do after `afk setup`, where it may hold no work yet. */
    firstPrd: string;
    /** What afk read, and the smallest thing that would give it work. `differs`: the checkout has other files. */
    emptyQueue(facts: { labels: Labels; own: boolean; onOrigin: boolean; differs: boolean }): string;
  };
  open(context: TrackerContext): Promise<Tracker>;
}
