import { machineZone } from "../core/machine-zone.ts";
import { once } from "../core/once.ts";
import { count } from "../core/text.ts";
import { DAY, iso } from "../core/time.ts";
import type { Report } from "../generated/schemas.ts";
import { type Entry, workerStarted } from "../model/entry.ts";
import type { Pull } from "../model/pull.ts";
import { realRuns, timeOfRun } from "../plan/morning/focus.ts";
import { pullNumber } from "../plan/morning/names.ts";
import { runState } from "../plan/morning/state.ts";
import { type Counted, pullFinder, tally } from "../plan/report.ts";
import type { Session } from "./session.ts";
import { readStatus } from "./status.ts";
import { gapOf, listingOnce } from "./status-pulls.ts";

/** When the first PR that these runs worked on may have been opened. A follow-up's is older than the run. */
function earliestPull(runs: Entry[], all: Entry[]): number {
  const named = new Set(runs.flatMap(({ pr }) => pr ?? []));
  const related = [...runs, ...all.filter(({ pr }) => pr && named.has(pr))];
  return related.reduce((first, run) => Math.min(first, run.bookedAt ?? first, timeOfRun(run)), Infinity);
}

/** /afk-worker may name only a branch, and on a GitHub tracker it records nothing. Its PR is known by the PRD's id. */
async function withFoundPulls(runs: Entry[], pulls: Pull[], session: Session): Promise<Entry[]> {
  const isSilent = ({ outcome }: Entry) => !outcome && session.claims === "shared" && !session.worker.own;
  const isSought = (run: Entry) => !run.assignment && pullNumber(run.pr) === undefined && (run.pr || isSilent(run));
  if (pulls.length === 0 || !runs.some(isSought)) return runs;
  const tracker = await session.tracker();
  return runs.map((run) => {
    if (!isSought(run)) return run;
    const from = timeOfRun(run);
    const isIts = (pull: Pull) =>
      pull.createdAt >= from && pull.createdAt < from + DAY && tracker.isIntegrationPr(run, pull);
    const pull = pulls.findLast(isIts);
    return pull ? { ...run, phase: "ended", outcome: run.outcome ?? "success", pr: pull.url } : run;
  });
}

/** Undefined where GitHub is not asked, or does not answer. */
async function listPulls(runs: Entry[], all: Entry[], session: Session, gaps: string[]) {
  if (session.offline || !runs.some((run) => session.claims === "shared" || workerStarted(run))) return undefined;
  try {
    return await (await session.pulls()).createdSince(earliestPull(runs, all));
  } catch (error) {
    gaps.push(gapOf("what became of the PRs", error));
    return undefined;
  }
}

/** It quotes no runner's log or message, since it may be saved and sent on. */
export async function readReport(session: Session, since: string): Promise<Report> {
  const [ledger, origin] = await Promise.all([session.ledger.read("all"), session.repo.origin()]);
  const now = session.clock.now();
  const all = realRuns(ledger);
  const begun = all.filter((run) => run.night >= since && (workerStarted(run) || timeOfRun(run) <= now));
  const gaps: string[] = session.offline ? ["what became of the PRs"] : [];
  const night = begun.at(-1)?.night;
  const shared = { ...session, pulls: once(async () => listingOnce(await session.pulls())) };
  const [listed, status] = await Promise.all([
    listPulls(begun, all, shared, gaps),
    night === undefined ? undefined : readStatus(shared, { night, forFile: true }),
  ]);

  const pullOf = pullFinder(listed ?? [], all);
  const counted = (await withFoundPulls(begun, listed ?? [], session)).map((entry): Counted => {
    const isIt = ({ prd, slot }: { prd: string; slot: string | null }) =>
      prd === entry.id && slot === iso(timeOfRun(entry));
    const seen = entry.night === night && !entry.earlier ? status?.runs.find(isIt) : undefined;
    return {
      entry,
      state: seen?.state ?? runState(entry, now),
      pull: workerStarted(entry) ? pullOf(entry) : undefined,
    };
  });
  const figures = tally(counted.filter(({ state }) => state !== "waiting"));
  const { unknown } = figures.totals;
  if (listed && unknown > 0) gaps.push(`${count(unknown, "PR")} that GitHub does not list`);

  const [score] = status?.nights ?? [];
  return {
    format: "afk-report",
    version: 1,
    repo: origin.slug,
    at: iso(now),
    timezone: machineZone(),
    since,
    ...figures,
    lastNight: status && score && { ...score, runs: status.runs },
    unchecked: [...gaps, ...(status?.unchecked ?? [])],
  };
}
