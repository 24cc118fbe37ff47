import { count } from "../core/text.ts";
import { DAY, iso } from "../core/time.ts";
import { machineZone } from "../core/zone.ts";
import type { Report } from "../generated/schemas.ts";
import { type Entry, workerStarted } from "../model/entry.ts";
import type { Pull, Pulls } from "../model/pull.ts";
import { realRuns, timeOfRun } from "../plan/morning/focus.ts";
import { pullNumber } from "../plan/morning/names.ts";
import { runState } from "../plan/morning/state.ts";
import { type Counted, pullFinder, tally } from "../plan/report.ts";
import type { Session } from "./session.ts";
import { readStatus } from "./status.ts";
import { gapOf } from "./status-pulls.ts";

/** When the first PR that these runs worked on may have been opened. A follow-up's is older than the run. */
function earliestPull(runs: Entry[], all: Entry[]): number {
  const named = new Set(runs.flatMap(({ pr }) => pr ?? []));
  const related = [...runs, ...all.filter(({ pr }) => pr && named.has(pr))];
  return related.reduce((first, run) => Math.min(first, run.bookedAt ?? first, timeOfRun(run)), Infinity);
}

/** Answers from the pages that have been read, so that no PR is asked for a second time. */
const servedFrom = (listed: Pull[], since: number, api: Pulls): Pulls => ({
  ...api,
  createdSince: async (time) =>
    time < since ? api.createdSince(time) : listed.filter(({ createdAt }) => createdAt >= time),
  get: async (number) => listed.find((pull) => pull.number === number) ?? api.get(number),
});

/** /afk-worker may name only a branch, and on a GitHub tracker it records nothing. Its PR is known by the PRD's id. */
async function withFoundPulls(runs: Entry[], pulls: Pull[], session: Session): Promise<Entry[]> {
  const isSilent = ({ outcome }: Entry) => !outcome && session.claims === "shared" && !session.worker.own;
  const isSought = (run: Entry) => !run.assignment && pullNumber(run.pr) === undefined && (run.pr || isSilent(run));
  if (pulls.length === 0 || !runs.some(isSought)) return runs;
  const tracker = await session.tracker();
  return runs.map((run) => {
    if (!isSought(run)) return run;
    const [from, prd] = [timeOfRun(run), { id: run.id, issue: tracker.sharedClaims ? Number(run.id) : undefined }];
    const isIts = (pull: Pull) =>
      pull.createdAt >= from && pull.createdAt < from + DAY && tracker.isIntegrationPr(prd, pull);
    const pull = pulls.findLast(isIts);
    return pull ? { ...run, phase: "ended", outcome: run.outcome ?? "success", pr: pull.url } : run;
  });
}

async function listPulls(runs: Entry[], all: Entry[], session: Session, gaps: string[]) {
  if (session.offline || !runs.some((run) => session.claims === "shared" || workerStarted(run))) return undefined;
  try {
    const [api, since] = [await session.pulls(), earliestPull(runs, all)];
    const listed = await api.createdSince(since);
    return { listed, pulls: servedFrom(listed, since, api) };
  } catch (error) {
    gaps.push(gapOf("what became of the PRs", error));
    return undefined;
  }
}

/** Nothing that a runner says in words is in it, since it may be saved and sent on. */
export async function readReport(session: Session, since: string): Promise<Report> {
  const [ledger, origin] = await Promise.all([session.ledger.read("all"), session.repo.origin()]);
  const now = session.clock.now();
  const all = realRuns(ledger);
  const begun = all.filter((run) => run.night >= since && (workerStarted(run) || timeOfRun(run) <= now));
  const gaps: string[] = session.offline ? ["what became of the PRs"] : [];
  const { listed = [], pulls } = (await listPulls(begun, all, session, gaps)) ?? {};

  const night = begun.at(-1)?.night;
  const source = pulls ? { ...session, pulls: async () => pulls } : session;
  const status = night === undefined ? undefined : await readStatus(source, { night, forFile: true });
  const pullOf = pullFinder(listed);
  const counted = (await withFoundPulls(begun, listed, session)).map((entry): Counted => {
    const isIt = ({ prd, slot }: { prd: string; slot: string | null }) =>
      prd === entry.id && slot === iso(timeOfRun(entry));
    const seen = entry.night === night && !entry.earlier ? status?.runs.find(isIt) : undefined;
    return {
      entry,
      state: seen?.state ?? runState(entry, now),
      pull: workerStarted(entry) ? pullOf(entry) : undefined,
    };
  });
  const lost = pulls ? counted.filter(({ entry, pull }) => !pull && pullNumber(entry.pr) !== undefined).length : 0;
  if (lost > 0) gaps.push(`the PRs of ${count(lost, "run")}, which GitHub does not list`);

  const [score] = status?.nights ?? [];
  return {
    format: "afk-report",
    version: 1,
    repo: origin.slug,
    at: iso(now),
    timezone: machineZone(),
    since,
    ...tally(counted.filter(({ state }) => state !== "waiting")),
    lastNight: status && score && { ...score, runs: status.runs },
    unchecked: [...gaps, ...(status?.unchecked ?? [])],
  };
}
