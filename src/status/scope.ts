import type { ShownRun } from "../generated/schemas.ts";
import { pullNumber, pullOfRun } from "../history/pulls.ts";
import { isFresh, type LatestRun, latestRuns, runsOf, timeOfRun } from "../history/runs.ts";
import { succeeded } from "../history/state.ts";
import { type Entry, workerStarted } from "../model/entry.ts";
import { idInLedger } from "../model/names.ts";
import type { Pull } from "../model/pull.ts";
import { needsNothing } from "../model/standing.ts";
import type { Sources } from "../survey/observe.ts";
import { bypassesLedger, pullGuessOf } from "./world.ts";

export interface StatusQuery {
  night?: string;
  /** A PRD's name, as it was typed. */
  prd?: string;
}

interface StatusScope {
  /** Those that were asked for, or else the unreconciled and the fresh. */
  current: LatestRun[];
  /** Older ones with an open PR. */
  withPull: LatestRun[];
  /** Older ones that need something if their PRD is still open. Those with an open question come last. */
  unfinished: LatestRun[];
  /** The unreconciled ones that were too many for `current`. */
  overdue: LatestRun[];
}

export const isAsked = ({ night, prd }: StatusQuery): boolean => night !== undefined || prd !== undefined;

/** Each older run costs requests, so only the newest of each kind are looked at. */
export const MOST_OLDER = 24;

const asks = (latest: LatestRun): boolean =>
  runsOf(latest).some(
    ({ questions, needsInfo, answers }) => questions.length + needsInfo.length > 0 && !answers.length,
  );

/** `open` are the repo's open PRs. */
export async function readScope(
  sources: Sources,
  all: Entry[],
  asked: StatusQuery,
  open: Pull[],
): Promise<StatusScope> {
  const now = sources.clock.now();
  const guess = open.length > 0 ? await pullGuessOf(sources, all) : undefined;
  // A tracker on GitHub takes a request for each PRD that has been closed, so not all unreconciled runs are read.
  const mostOverdue = sources.claims.shared ? MOST_OLDER : Infinity;
  const { night, prd } = asked;
  const latestOfEach = latestRuns(all, night);
  const older = isAsked(asked) ? [] : latestOfEach.filter(({ entry }) => !isFresh(entry, now));
  const unreconciled = older.filter((latest) => runsOf(latest).some(({ reconciled }) => !reconciled));
  const passedOver = new Set(older);
  for (const latest of unreconciled.slice(-mostOverdue)) passedOver.delete(latest);
  const entries = latestOfEach.map(({ entry }) => entry);
  const id = prd === undefined ? undefined : idInLedger(prd, entries, night);
  const current = latestOfEach.filter((latest) =>
    id === undefined ? !passedOver.has(latest) : latest.entry.id === id,
  );

  const ids = new Set(current.map(({ entry }) => entry.id));
  const others = latestRuns(all).filter(({ entry }) => !ids.has(entry.id));
  const withPull = new Set(others.filter((latest) => runsOf(latest).some((run) => pullOfRun(run, open, guess))));
  const isUnfinished = (latest: LatestRun) => {
    const last = runsOf(latest).findLast((run) => workerStarted(run) || (bypassesLedger(sources) && !run.assignment));
    if (!last || last.dismissed || withPull.has(latest)) return false;
    return !succeeded(last) || (last.pr !== undefined && pullNumber(last.pr) === undefined);
  };
  const unfinished = isAsked(asked) ? [] : others.filter(isUnfinished);
  return {
    current,
    withPull: [...withPull],
    unfinished: unfinished.sort((a, b) => Number(asks(a)) - Number(asks(b))),
    overdue: unreconciled.slice(0, -mostOverdue),
  };
}

/** With nothing asked for, a reconciled run is listed while it needs something, and a missed one until the next night. */
export function listing(
  runs: ShownRun[],
  { current }: StatusScope,
  all: Entry[],
  asked: StatusQuery,
  now: number,
): ShownRun[] {
  const entries = new Map(current.map(({ entry }) => [entry.id, entry]));
  if (isAsked(asked)) return runs.filter(({ prd }) => entries.has(prd));
  const lastNight = all.findLast((run) => timeOfRun(run) <= now && !run.assignment?.onDemand)?.night;
  return runs.filter(({ prd, night, standing, reconciled, pr, next }) => {
    if (!reconciled || pr?.state === "open" || next === "afk reconcile") return true;
    if (standing === "missed") return night === lastNight && entries.has(prd) && !entries.get(prd)?.dismissed;
    // Where GitHub was not asked, an old PR is more likely merged than not.
    const isGuess = standing === "unknown" && !(pr && entries.has(prd));
    return !needsNothing({ standing }) && !isGuess;
  });
}
