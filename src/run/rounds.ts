// A run's first round is the work that it was given. Each later one is what CI and the reviewers said while it waited.
import type { Todo } from "../generated/schemas.ts";
import type { Work } from "../model/job.ts";
import { sumOfTries, type Tries, triesAt } from "../model/tries.ts";
import type { RunProgress, TaskResult } from "./progress.ts";

export interface Round extends Pick<Work, "todo" | "failedChecks" | "reviews"> {
  /** The commit that a later round is about. */
  head?: string;
}

export const roundsOf = ({ work, rounds = [] }: RunProgress): Round[] => [work, ...rounds];

export const currentRound = ({ work, rounds }: RunProgress): Round => rounds?.at(-1) ?? work;

/** What became of a step in a round, by default the current one. */
export const resultIn = (
  { tasks, rounds = [] }: RunProgress,
  step: Todo,
  index = rounds.length,
): TaskResult | undefined => tasks.findLast((task) => task.step === step && (task.round ?? 0) === index);

/** A review or a red check that the run never came to has not been tried, and must be offered again. */
export const triesMade = (progress: RunProgress): Tries =>
  sumOfTries(
    roundsOf(progress).map(({ failedChecks, reviews }, index) =>
      triesAt(
        resultIn(progress, "red-ci", index) ? failedChecks : [],
        resultIn(progress, "review", index) ? reviews : [],
      ),
    ),
  );
