// Which PR is a run's.
import { DAY } from "../core/time.ts";
import { type Entry, workerStarted } from "../model/entry.ts";
import { canBeResult, type Pull } from "../model/pull.ts";
import { likeliestPull } from "../trackers/integration-pr.ts";
import { timeOfRun } from "./runs.ts";

/** The number in a PR's URL, or in `#90`. Anything else that a worker reports is a branch. */
export function pullNumber(pr: string | undefined): number | undefined {
  const digits = (pr?.match(/\/pull\/(\d{1,9})\b/) ?? pr?.match(/^#?(\d{1,9})$/))?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** Whether a PR is that of a run which records neither a PR's number nor a branch from afk. */
export type PullGuess = (run: Entry, pull: Pull) => boolean;

/**
 * /afk-worker chooses its own branch, so its PR is one that names the PRD and was opened before the PRD's next run.
 * With `bypassesLedger` it records no outcome at all, and a PR within a day of the slot counts.
 */
export const guessByName =
  (runs: Entry[], namesPrd: PullGuess, bypassesLedger: boolean): PullGuess =>
  (run, pull) => {
    const [start, opened] = [timeOfRun(run), pull.createdAt];
    const isPossible =
      bypassesLedger && !run.outcome ? opened < start + DAY : workerStarted(run) && (run.pr || pull.state === "open");
    if (!isPossible || opened < start || !namesPrd(run, pull)) return false;
    const isBetween = (time: number) => time > start && time <= opened;
    return !runs.some((next) => next.id === run.id && workerStarted(next) && isBetween(timeOfRun(next)));
  };

export const oldestFirst = (a: Pull, b: Pull): number => a.createdAt - b.createdAt;

/** The PR that the run names, or else the first of its branch that was not over before the run, or else a guess. */
export function pullOfRun(run: Entry, pulls: Pull[], guess?: PullGuess): Pull | undefined {
  const { assignment, slot = 0 } = run;
  const number = pullNumber(run.pr);
  const where = (test: (pull: Pull) => unknown) => pulls.filter(test).filter(canBeResult).sort(oldestFirst);
  if (number !== undefined) return where((pull) => pull.number === number)[0];
  if (!assignment) return likeliestPull(where((pull) => guess?.(run, pull)));
  const wasAlive = ({ state, mergedAt, createdAt }: Pull) => state === "open" || (mergedAt ?? createdAt) >= slot;
  return where((pull) => workerStarted(run) && pull.branch === assignment.branch && wasAlive(pull))[0];
}
