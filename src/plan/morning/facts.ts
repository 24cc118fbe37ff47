import type { Run, State, Todo } from "../../generated/schemas.ts";
import type { Entry } from "../../model/entry.ts";
import type { Prd } from "../../model/prd.ts";
import type { Checks, Pull, Verdicts } from "../../model/pull.ts";
import type { RunReport } from "../../runners/runner.ts";
import type { Halt } from "../queue/halts.ts";
import type { Trail } from "../queue/trail.ts";

/** What a runner says of a run that has no outcome. */
export interface Sighting extends RunReport {
  /** Nothing is alive to start it or to go on with it. */
  unattended?: boolean;
  /** When its window closes. */
  closes?: number;
}

/** What a run has left on origin and GitHub. */
export interface Delivery {
  pull?: Pull;
  /** The PR's branch, or else the run's own where that holds commits. */
  branch?: string;
  /** Origin was asked, and has no commit of it. */
  isEmpty?: boolean;
  checks?: Checks;
  conflictsWithBase?: boolean;
  /** Undefined where the reviews could not be read. */
  verdicts?: Verdicts;
  /** Why a branch rule keeps the PR from being merged. */
  blocked?: string;
  /** The PR that it is stacked on. */
  beneath?: Pull & { prd: string };
  /** The PRDs whose open PR conflicts with it. */
  conflicts?: string[];
}

/** All that is known about one PRD's latest run. */
export interface RunFacts extends Delivery {
  entry: Entry;
  state: State;
  /** The PRD's runs before it, oldest first. */
  earlier: Entry[];
  prd?: Prd;
  sighting?: Sighting;
  /** Those that no later run has dealt with, answered or not. */
  halts: Halt[];
  /** Its PRD is closed, or has nothing left to do. */
  finished?: boolean;
  /** What became of the PRD's PRs. */
  trail?: Pick<Trail, "turnedDown" | "carrier">;
  /** It has no result in a ledger that was not fetched, so it may have one by now. */
  isStale?: boolean;
  /** The slices that the commits of its branch name. */
  built?: string[];
  /** The slices that a person has taken off its branch. */
  dropped?: string[];
  /** Review comments that no run has been given. */
  comments?: number;
  /** What the queue would have the next run do. Undefined where the PRD cannot be booked. */
  bookable?: Todo[];
  /** Whether it waits for `afk reconcile`. */
  reconcilable?: boolean;
  /** It is not its PRD's latest run, so nothing is left to do about it. */
  superseded?: boolean;
  after?: NonNullable<Run["pr"]>["after"];
}
