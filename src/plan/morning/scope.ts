// Which runs are worth asking the tracker and GitHub about, and which of those are then listed.
import { AfkError } from "../../core/diagnostics.ts";
import { quoted } from "../../core/typed.ts";
import type { Run } from "../../generated/schemas.ts";
import { type Entry, workerStarted } from "../../model/entry.ts";
import { findByName } from "../../model/names.ts";
import { succeeded } from "../queue/halts.ts";
import { isFresh, runsOf, type Thread, threadsOf, timeOfRun } from "./focus.ts";
import { pullNumber } from "./names.ts";
import { SCORED } from "./standing.ts";

export interface Asked {
  night?: string;
  /** A PRD's name, as it was typed. */
  prd?: string;
}

export interface Scope {
  /** Those that were asked for, or else the unreconciled and the fresh. */
  current: Thread[];
  /** Older ones with an open PR. */
  withPull: Thread[];
  /** Older ones that need something if their PRD is still open. Those with an open question come last. */
  unfinished: Thread[];
  /** The unreconciled ones that were too many for `current`. */
  overdue: Thread[];
}

export const isAsked = ({ night, prd }: Asked): boolean => night !== undefined || prd !== undefined;

function threadNamed(name: string, threads: Thread[], night: string | undefined): Thread {
  const named = threads.map((thread) => ({ thread, id: thread.entry.id }));
  // The ledger knows a folder such as 023-billing by its number alone.
  const found = findByName(name, named) ?? findByName(name.match(/^(?:.*\.scratch\/)?(\d+)-/)?.[1] ?? name, named);
  if (found) return found.thread;
  const summary = `The ledger has no run of ${quoted(name)}${night ? ` in the night of ${night}` : ""}`;
  throw new AfkError({ summary, fix: "To see the runs:", command: "afk status" });
}

interface Terms {
  now: number;
  hasOpenPull(run: Entry): boolean;
  /** Whether a run that has no assignment leaves its result on the tracker, and none in the ledger. */
  bypassesLedger: boolean;
  /** How many runs that are neither fresh nor reconciled may be `current`. */
  mostOverdue: number;
}

const asks = (thread: Thread): boolean =>
  runsOf(thread).some(
    ({ questions, needsInfo, answers }) => questions.length + needsInfo.length > 0 && !answers.length,
  );

export function scopeOf(all: Entry[], asked: Asked, terms: Terms): Scope {
  const { now, hasOpenPull, bypassesLedger, mostOverdue } = terms;
  const { night, prd } = asked;
  const threads = threadsOf(all, night);
  const older = isAsked(asked) ? [] : threads.filter(({ entry }) => !isFresh(entry, now));
  const unreconciled = older.filter((thread) => runsOf(thread).some(({ reconciled }) => !reconciled));
  const passedOver = new Set(older);
  for (const thread of unreconciled.slice(-mostOverdue)) passedOver.delete(thread);
  const isCurrent = (thread: Thread) => !passedOver.has(thread);
  const current = prd === undefined ? threads.filter(isCurrent) : [threadNamed(prd, threads, night)];

  const ids = new Set(current.map(({ entry }) => entry.id));
  const others = threadsOf(all).filter(({ entry }) => !ids.has(entry.id));
  const withPull = new Set(others.filter((thread) => runsOf(thread).some(hasOpenPull)));
  const isUnfinished = (thread: Thread) => {
    const last = runsOf(thread).findLast((run) => workerStarted(run) || (bypassesLedger && !run.assignment));
    if (!last || last.dismissed || withPull.has(thread)) return false;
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

/** With nothing asked for, a reconciled run is listed while it needs something. A miss does until the next night. */
export function listing(runs: Run[], { current }: Scope, all: Entry[], asked: Asked, now: number): Run[] {
  const entries = new Map(current.map(({ entry }) => [entry.id, entry]));
  if (isAsked(asked)) return runs.filter(({ prd }) => entries.has(prd));
  const lastNight = all.findLast((run) => timeOfRun(run) <= now && !run.assignment?.onDemand)?.night;
  return runs.filter(({ prd, night, standing, reconciled, pr, next }) => {
    if (!reconciled || pr?.state === "open" || next === "afk reconcile") return true;
    if (standing === "missed") return night === lastNight && entries.has(prd) && !entries.get(prd)?.dismissed;
    // Where GitHub was not asked, an old PR is more likely merged than not.
    const isGuess = standing === "unknown" && !(pr && entries.has(prd));
    return SCORED[standing] !== "over" && !isGuess;
  });
}
