import type { ShownRun, State, Todo } from "../generated/schemas.ts";
import type { RecordedHalt } from "../history/halts.ts";
import type { Together } from "../history/joint-checks.ts";
import type { RunRecord } from "../history/record.ts";
import type { LatestRun } from "../history/runs.ts";
import type { Observation } from "../history/state.ts";
import type { Prd } from "../model/prd.ts";
import type { Checks, Verdicts } from "../model/pull.ts";

/** What a PRD's latest run has left on origin and GitHub. It has a `branch` only where that has a PR or commits. */
export interface PushedWork extends Omit<RunRecord, "entry"> {
  /** Origin was asked, and has no commit of it. */
  isEmpty?: boolean;
  checks?: Checks;
  /** Undefined where the reviews could not be read. */
  verdicts?: Verdicts;
  /** Why a branch rule keeps the PR from being merged. */
  blocked?: string;
  conflictsWithBase?: boolean;
  /** The PRDs whose open PR conflicts with it. */
  conflicts?: string[];
  together?: Together;
}

/** All that is known about one PRD's latest run. */
export interface RunFacts extends LatestRun, PushedWork {
  state: State;
  prd?: Prd;
  observation?: Observation;
  /** Those that no later run has dealt with, answered or not. */
  halts: RecordedHalt[];
  /** Its PRD is closed, or has nothing left to do. */
  finished?: boolean;
  /** It has no result in a ledger that was not fetched, so it may have one by now. */
  isStale?: boolean;
  /** Review comments that no run has been given. */
  comments?: number;
  /** What the queue would have the next run do. Undefined where the PRD cannot be booked. */
  bookable?: Todo[];
  /** Whether it waits for `afk reconcile`. */
  reconcilable?: boolean;
  /** The PR to merge before its own. */
  after?: NonNullable<ShownRun["pr"]>["after"];
}
