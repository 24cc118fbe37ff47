// What is left to do on the open PR of an earlier run.

import type { Todo } from "../../generated/schemas.ts";
import { answerToAll, asksOfAll, haltsOnAll, lastVerdict } from "../../history/halts.ts";
import type { OpenBranch } from "../../history/prd.ts";
import type { PullState } from "../../history/record.ts";
import type { Entry } from "../../model/entry.ts";
import type { Work } from "../../model/job.ts";
import { MOST_TRIES, mayTryAgain, newReviews, sumOfTries, type Tries } from "../../model/tries.ts";

/**
 * Whether the run came to the steps that its entry names. A local run leaves out those that it did not reach. A cloud
 * worker cannot, and its `halt-3a`, which has no cause, says that it reached none.
 */
const hasTried = ({ phase, outcome, cause }: Entry): boolean =>
  phase === "ended" && cause !== "not-delivered" && (outcome !== "halt-3a" || cause !== undefined);

const wasGiven = (run: Entry, code: Todo): boolean => run.assignment?.todo.includes(code) ?? false;

const triesOf = (runs: Entry[]): Tries => sumOfTries(runs.flatMap(({ assignment }) => assignment ?? []));

/**
 * Whether the last tries at a conflict have all failed. A conflict after one that was resolved is a new one, as the
 * base moves on. But a run after the PR beneath was merged should have retargeted this one, so it counts as failed.
 */
function isHopeless(tries: Entry[], { beneath }: OpenBranch): boolean {
  const hasFailed = (run: Entry) =>
    wasGiven(run, "conflict") && (haltsOnAll(run) || (run.slot ?? 0) > (beneath?.mergedAt ?? Infinity));
  return tries.length >= MOST_TRIES && tries.slice(-MOST_TRIES).every(hasFailed);
}

/** The steps of a run whose question about one of them has no answer yet. */
export function stepsThatWait(runs: Entry[]): Todo[] {
  const last = lastVerdict(runs);
  if (!last?.assignment || !asksOfAll(last) || answerToAll(last) || last.dismissed) return [];
  // A run that waited for CI may have been given a red check that it was not booked for.
  return last.assignment.checks.length > 0 ? [...last.assignment.todo, "red-ci"] : last.assignment.todo;
}

/** An answer to a run's halt gives what that run could not do a new start, and so does a reply on the PR. */
export function mendsFor(
  { conflicts, failedChecks, reviews }: PullState,
  open: OpenBranch,
  note: string | undefined,
): Pick<Work, "todo" | "failedChecks" | "reviews" | "tried"> {
  const tried = open.runs.filter(hasTried);
  const heard = triesOf(tried.filter((run) => !answerToAll(run)));
  const hasNews = Boolean(note) || newReviews(reviews, heard).length > 0;
  const waiting = hasNews ? [] : stepsThatWait(open.runs);
  const tries = open.runs.slice(open.runs.findLastIndex(answerToAll) + 1).filter(hasTried);
  const red = waiting.includes("red-ci") ? [] : failedChecks.filter(({ name }) => mayTryAgain(name, triesOf(tries)));
  // Once the PR beneath is merged, this one must move to the default branch, or its work would never get there.
  const needsMerge = conflicts || open.beneath?.state === "merged";
  // The comments on which a run halted are given again, since the reply refers to them.
  const { reviewsUpTo } = triesOf(tried.filter((run) => !haltsOnAll(run)));
  return {
    todo: [
      ...(needsMerge && !waiting.includes("conflict") && !isHopeless(tries, open) ? (["conflict"] as const) : []),
      ...(red.length > 0 ? (["red-ci"] as const) : []),
      ...(hasNews ? (["review"] as const) : []),
    ],
    failedChecks: red,
    tried: { ...heard, checks: triesOf(tries).checks },
    reviews: hasNews ? newReviews(reviews, { ...heard, reviewsUpTo }) : [],
  };
}
