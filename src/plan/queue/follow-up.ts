// What is left to do on the open PR of an earlier run.
import type { Entry, Todo } from "../../model/entry.ts";
import type { Work } from "../../model/job.ts";
import type { Review } from "../../model/pull.ts";
import type { PullState } from "../existing.ts";
import { answerToAll, asksOfAll, haltsOnAll, lastVerdict } from "./halts.ts";
import type { Line } from "./trail.ts";

/** A third try at the same failure would only spend another night. */
const MOST_TRIES = 2;

/**
 * Whether the run came to the steps that its entry names. A local run leaves out those that it did not reach. A cloud
 * worker cannot, and its `halt-3a`, which has no cause, says that it reached none.
 */
const hasTried = ({ phase, outcome, cause }: Entry): boolean =>
  phase === "ended" && cause !== "not-delivered" && (outcome !== "halt-3a" || cause !== undefined);

const wasGiven = (run: Entry, code: Todo): boolean => run.assignment?.todo.includes(code) ?? false;

function reviewsAfter(runs: Entry[], reviews: Review[]): Review[] {
  const upTo = Math.max(0, ...runs.map(({ assignment }) => assignment?.reviewsUpTo ?? 0));
  return reviews.filter(({ at }) => at > upTo);
}

/**
 * Whether the last tries at a conflict have all failed. A conflict after one that was resolved is a new one, as the
 * base moves on. But a run after the PR beneath was merged should have retargeted this one, so it counts as failed.
 */
function isHopeless(tries: Entry[], { beneath }: Line): boolean {
  const hasFailed = (run: Entry) =>
    wasGiven(run, "conflict") && (haltsOnAll(run) || (run.slot ?? 0) > (beneath?.mergedAt ?? Infinity));
  return tries.length >= MOST_TRIES && tries.slice(-MOST_TRIES).every(hasFailed);
}

/** The steps of a run whose question about one of them has no answer yet. */
export function stepsThatWait(runs: Entry[]): Todo[] {
  const last = lastVerdict(runs);
  return last && asksOfAll(last) && !answerToAll(last) && !last.dismissed ? (last.assignment?.todo ?? []) : [];
}

/** An answer to a run's halt gives what that run could not do a new start, and so does a reply on the PR. */
export function mendsFor(
  { conflicts, failedChecks, reviews }: PullState,
  line: Line,
  note: string | undefined,
): Pick<Work, "todo" | "failedChecks" | "reviews"> {
  const tried = line.runs.filter(hasTried);
  const heard = tried.filter((run) => !answerToAll(run));
  const hasNews = Boolean(note) || reviewsAfter(heard, reviews).length > 0;
  const waiting = hasNews ? [] : stepsThatWait(line.runs);
  const tries = line.runs.slice(line.runs.findLastIndex(answerToAll) + 1).filter(hasTried);
  const triesAt = (check: string) => tries.filter(({ assignment }) => assignment?.checks.includes(check)).length;
  const red = waiting.includes("red-ci") ? [] : failedChecks.filter(({ name }) => triesAt(name) < MOST_TRIES);
  // A base that has been merged takes nothing further to the default branch.
  const needsMerge = conflicts || line.beneath?.state === "merged";
  // A reply makes sense only beside the comments that the halted run could not deal with.
  const dealtWith = tried.filter((run) => !haltsOnAll(run));
  return {
    todo: [
      ...(needsMerge && !waiting.includes("conflict") && !isHopeless(tries, line) ? (["conflict"] as const) : []),
      ...(red.length > 0 ? (["red-ci"] as const) : []),
      ...(hasNews ? (["review"] as const) : []),
    ],
    failedChecks: red,
    reviews: hasNews ? reviewsAfter(dealtWith, reviews) : [],
  };
}
