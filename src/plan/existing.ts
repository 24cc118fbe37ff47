import type { RunnerName } from "../generated/schemas.ts";
import type { LedgerState } from "../ledger/ledger.ts";
import type { Prd } from "../model/prd.ts";
import type { FailedCheck, Pull, Review } from "../model/pull.ts";
import type { Trigger } from "../runners/runner.ts";

/** A change that afk began on a PRD and has not seen to its end. */
export interface Intent {
  prd: string;
  /** The key of the trigger that it was creating. */
  uuid?: string;
}

/** What the user's runners hold: the routines of their account, and the jobs of this machine. */
export interface Account {
  /** The runners that answered. Nothing is known of the triggers of any other. */
  asked: RunnerName[];
  /** Their lists, and the triggers that were asked for by id. */
  triggers: Trigger[];
  /** The ids that they do not have. */
  gone: string[];
  cutShort: boolean;
}

export const UNASKED: Account = { asked: [], triggers: [], gone: [], cutShort: false };

/**
 * Where a booking's claim is kept, beside its ledger entry.
 * - `shared`: on the tracker, where everyone sees it at once and it has no owner.
 * - `commits`: in a commit on the user's default branch.
 * - `ledger`: nowhere else, so afk does not write to the tracker at all.
 */
export type Claims = "shared" | "commits" | "ledger";

/** What stands between an open PR of an earlier run and its merge. */
export interface PullState {
  /** It no longer merges. */
  conflicts: boolean;
  failedChecks: FailedCheck[];
  reviews: Review[];
  /** When a person last approved it. It is read only for a PR with doubts. */
  approvedAt?: number;
}

/** What is on GitHub and origin of the work that runs and people have done. */
export interface Delivered {
  /** Every open PR, and the closed and merged ones of earlier runs. */
  pulls: Pull[];
  /** By the PR's number. */
  states: Map<number, PullState>;
  /** The branches of earlier runs that hold commits, each with the slices that its commits name. */
  branches: Map<string, string[]>;
  /** By branch, the slices that a run closed on it and a person has taken off again. */
  dropped?: Map<string, string[]>;
}

/** The world as it was read. */
export interface Existing extends LedgerState {
  prds: Prd[];
  /** Whether the tracker was read as origin has it now, so that a PRD that it lacks is closed. */
  isCurrent: boolean;
  claims: Claims;
  /** Each PRD's open integration PR. */
  openPrs: Map<string, Pull>;
  /** Undefined where GitHub was not asked. */
  delivered?: Delivered;
  intents: Intent[];
  account: Account;
}
