import type { Reason, Selection, VerifyAfter } from "../generated/schemas.ts";
import type { Pull, Pulls } from "../github/pull.ts";
import type { Entry } from "../ledger/ledger.ts";
import type { FileChange } from "../repo/checkout-port.ts";

export const ROLES = [
  "tracking",
  "scheduled",
  "in-progress",
  "ready-for-agent",
  "ready-for-human",
  "needs-info",
] as const;
export type Role = (typeof ROLES)[number];
/** Each role's name in this repo. */
export type Labels = Record<Role, string>;

export type Blocker =
  /** An index into the PRD's `slices`, open or closed. */
  { kind: "slice"; index: number } | { kind: "missing" | "outside" | "unclear"; text: string };

export interface Slice {
  id: string;
  title: string;
  /** Its file or URL. */
  where: string;
  open: boolean;
  /** Open and `ready-for-agent`. */
  ready: boolean;
  type: "afk" | "hitl" | "unmarked";
  verifyAfter: VerifyAfter;
  /** Closed blockers outside the PRD are left out. */
  blockers: Blocker[];
  /** The numbers of the user stories that it covers. */
  stories: number[];
}

export interface Prd {
  id: string;
  /** Its folder's name, which also selects it. */
  folder?: string;
  /** One printable line. */
  title: string;
  /** The parent's file or URL. */
  where: string;
  /** Its GitHub issue, also for a markdown file that mirrors one. */
  issue?: number;
  role: Role | "closed" | "other";
  /** The state as written, for messages. */
  state: string;
  /** From the latest `Scheduled for` comment, where the role is `scheduled`. */
  mark?: { slot: number; trigger: string };
  /** Set where only the wider convention allows its layout, saying how: "the folder has no number". */
  widerLayout?: string;
  /** Undefined where it has no `## User Stories` section. */
  stories?: { number: number; hasCriterion: boolean }[];
  /** In order of id. */
  slices: Slice[];
  /** What the tracker itself finds wrong: unreadable, duplicate-id, no-parent, not-pushed, behind. */
  problems: Reason[];
}

export interface TrackerEdit {
  prd: Prd;
  /** The edit is on this slice, not on the parent. */
  slice?: Slice;
  /** `unscheduled` undoes `scheduled` alone, and `released` undoes `in-progress` too. Both give back the earlier state. */
  state?: "scheduled" | "in-progress" | "needs-info" | "unscheduled" | "released";
  /** One line. It is skipped where it already stands at or after the latest `Scheduled for` comment. */
  comment?: string;
  /** Someone else's text, put under the comment in a code fence so that it stays text. */
  quote?: string;
}

export interface TrackerReader {
  /** Whether a claim is seen by everyone at once, and so cannot be left out by `claims: ledger`. */
  readonly sharedClaims: boolean;
  /** Every PRD that is not archived, in order of id. `wider` adds parents that only the wider convention has. */
  read(options: { wider: boolean }): Promise<Prd[]>;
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
  /** Idempotent. In markdown it is one commit, which takes in a draft. */
  commit(edits: TrackerEdit[], subject: string): Promise<void>;
}

export const isClaim = (role: string | undefined): role is "scheduled" | "in-progress" =>
  role === "scheduled" || role === "in-progress";

/** Whether its files could not be read, so that nothing else that is known about it can be trusted. */
export const isUnread = ({ problems }: Prd): boolean =>
  problems.some(({ code }) => code === "unreadable" || code === "no-parent");

/** Whether a booking puts a claim on its parent, beside its ledger entry. */
export const claimsInTracker = (tracker: TrackerReader, { claims }: Pick<Selection, "claims">): boolean =>
  tracker.sharedClaims || claims === "tracker";

/** Stands for a parent that the tracker no longer lists. A shared claim can still be taken off it by its id. */
export const unlistedPrd = (id: string): Prd => ({
  id,
  title: id,
  where: id,
  role: "closed",
  state: "",
  slices: [],
  problems: [],
});
