// What is left to do on the open PR of an earlier run.
import type { Entry } from "../../model/entry.ts";
import type { Work } from "../../model/job.ts";
import type { PullState } from "../existing.ts";
import { succeeded } from "./halts.ts";

/** A third try at the same failure would only spend another night. */
const MOST_TRIES = 2;

/** A run that was cut short leaves out of its entry the steps that it did not reach, but a dead worker cannot. */
const wasDelivered = ({ phase, cause }: Entry): boolean => phase === "ended" && cause !== "not-delivered";

const hasAnswerForAll = ({ answers }: Entry): boolean => answers.some(({ slice }) => slice === undefined);

/** `runs` are those that worked on the PR. An answer to a run's halt gives what that run could not do a new start. */
export function mendsFor(
  { conflicts, failedChecks, reviews }: PullState,
  runs: Entry[],
  note: string | undefined,
): Pick<Work, "todo" | "failedChecks" | "reviews"> {
  const tries = runs.slice(runs.findLastIndex(hasAnswerForAll) + 1).filter(wasDelivered);
  const red = failedChecks.filter(
    ({ name }) => tries.filter(({ assignment }) => assignment?.checks.includes(name)).length < MOST_TRIES,
  );

  // The base moves on, so a conflict after one that was resolved is a new one.
  const latest = tries.slice(-MOST_TRIES);
  const isHopeless =
    latest.length === MOST_TRIES &&
    latest.every((run) => run.assignment?.todo.includes("conflict") && !succeeded(run) && run.needsInfo.length === 0);

  const heard = runs.filter((run) => wasDelivered(run) && !hasAnswerForAll(run));
  const upTo = Math.max(0, ...heard.map(({ assignment }) => assignment?.reviewsUpTo ?? 0));
  const unheard = reviews.filter(({ at }) => at > upTo);
  return {
    todo: [
      ...(conflicts && !isHopeless ? (["conflict"] as const) : []),
      ...(red.length > 0 ? (["red-ci"] as const) : []),
      ...(unheard.length > 0 || note ? (["review"] as const) : []),
    ],
    failedChecks: red,
    reviews: unheard,
  };
}
