// What runs have been given on a PR, and the limits that keep a red check or a bot from bringing it back for ever.
import type { Assignment } from "./entry.ts";
import type { FailedCheck, Review } from "./pull.ts";

/** A third try at the same failure, or a third round with the bots, would only spend another night. */
export const MOST_TRIES = 2;

export type Tries = Pick<Assignment, "checks" | "reviewsUpTo" | "botRounds">;

export const sumOfTries = (all: Tries[]): Tries => ({
  checks: all.flatMap(({ checks }) => checks),
  reviewsUpTo: Math.max(0, ...all.map(({ reviewsUpTo = 0 }) => reviewsUpTo)) || undefined,
  botRounds: all.reduce((sum, { botRounds = 0 }) => sum + botRounds, 0) || undefined,
});

/** What a run adds to the tries by being given these checks and reviews. */
export const triesAt = (failedChecks: FailedCheck[], reviews: Review[]): Tries => ({
  checks: [...new Set(failedChecks.map(({ name }) => name))],
  reviewsUpTo: Math.max(0, ...reviews.map(({ at }) => at)) || undefined,
  botRounds: reviews.some(({ byBot }) => byBot) ? 1 : undefined,
});

export const mayTryAgain = (check: string, { checks }: Tries): boolean =>
  checks.filter((name) => name === check).length < MOST_TRIES;

/** The reviews that no run has been given, without a bot's once the bots have had their rounds. */
export const newReviews = (reviews: Review[], { reviewsUpTo = 0, botRounds = 0 }: Tries): Review[] =>
  reviews.filter(({ at, byBot }) => at > reviewsUpTo && !(byBot && botRounds >= MOST_TRIES));
