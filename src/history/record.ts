// The record of a run: its ledger entry, with what has become of its work. The queue, status and the report read it.

import type { Entry } from "../model/entry.ts";
import { canBeResult, type FailedCheck, type Pull, type PullDetails, type Review } from "../model/pull.ts";
import type { BranchSlices } from "./branch-slices.ts";
import type { Together } from "./joint-checks.ts";
import { oldestFirst, type PullGuess, pullOfRun } from "./pulls.ts";
import { type LedgerRuns, runBranches } from "./runs.ts";

/** What stands between an open PR and its merge. */
export interface PullState {
  /** It no longer merges, or clashes with a PR that has been merged. */
  conflicts: boolean;
  together?: Together;
  /** Missing where GitHub did not give them. */
  details?: PullDetails;
  /** Those that are the agent's to mend. */
  failedChecks: FailedCheck[];
  reviews: Review[];
  /** When a person last approved it. */
  approvedAt?: number;
}

/** What is on GitHub and origin of the work that runs and people have done. */
export interface Delivered {
  /** Every open PR, and the closed and merged ones of earlier runs. */
  pulls: Pull[];
  /** By the number of a run's open PR. */
  states: Map<number, PullState>;
  /** The branches of earlier runs that hold commits, each with the slices that its commits name. */
  branches: Map<string, string[]>;
  /** By branch, the slices that a run closed on it and a person has taken off again. */
  dropped?: Map<string, string[]>;
}

export interface RunRecord extends BranchSlices {
  entry: Entry;
  pull?: Pull;
  /** Its PR's branch, or else the one that afk gave it. */
  branch?: string;
  /** The newest PR of the branch that its PR targets, where that is another run's branch. */
  beneath?: Pull;
  /** The PR, still open, into which its own was merged. */
  mergedInto?: Pull;
  /** Its PR was closed unmerged, or was merged into a branch that will not be merged. */
  turnedDown?: boolean;
}

/** Returns the function that gives a run its record. */
export function recorder(ledger: LedgerRuns, delivered: Partial<Delivered> = {}, guess?: PullGuess) {
  const { pulls = [] } = delivered;
  const branches = runBranches(ledger);
  const pullsBeneath = ({ base }: Pull) =>
    branches.has(base) ? pulls.filter((pull) => pull.branch === base && canBeResult(pull)).sort(oldestFirst) : [];

  /** Follows a merged PR down its stack to the PR that holds its work now. Undefined where no PR does. */
  function finalPull(pull: Pull, seen: Pull[] = []): Pull | undefined {
    const below = pull.state === "merged" && !seen.includes(pull) ? pullsBeneath(pull) : [];
    if (below.length === 0) return pull;
    const next = below.find(({ state, mergedAt = -1 }) => state === "open" || mergedAt >= (pull.mergedAt ?? 0));
    return next && finalPull(next, [...seen, pull]);
  }

  return (entry: Entry): RunRecord => {
    const pull = pullOfRun(entry, pulls, guess);
    const branch = pull?.branch ?? entry.assignment?.branch;
    const slices = { built: delivered.branches?.get(branch ?? ""), dropped: delivered.dropped?.get(branch ?? "") };
    if (!pull) return { entry, branch, ...slices };
    const final = finalPull(pull);
    const mergedInto = final !== pull && final?.state === "open" ? final : undefined;
    const turnedDown = !final || final.state === "closed";
    return { entry, pull, branch, ...slices, beneath: pullsBeneath(pull).at(-1), mergedInto, turnedDown };
  };
}
