import { count } from "../../core/text.ts";
import { iso } from "../../core/time.ts";
import { machineZone } from "../../core/zone.ts";
import type { Report } from "../../generated/schemas.ts";
import { recorder } from "../../history/record.ts";
import { realRuns, timeOfRun } from "../../history/runs.ts";
import { runState } from "../../history/state.ts";
import { workerStarted } from "../../model/entry.ts";
import type { Session } from "../../survey/session.ts";
import { earliestPull, fetchingOnce, type Gaps, noting, reachPulls } from "../github.ts";
import { readStatus } from "../read.ts";
import { pullGuessOf } from "../world.ts";
import { type CountedRun, tally } from "./tally.ts";

/** It quotes no runner's log or message, since it may be saved and sent on. */
export async function readReport(opened: Session, since: string): Promise<Report> {
  const session = fetchingOnce(opened);
  const [ledger, origin] = await Promise.all([session.ledger.read("all"), session.repo.origin()]);
  const now = session.clock.now();
  const all = realRuns(ledger);
  const begun = all.filter((run) => run.night >= since && (workerStarted(run) || timeOfRun(run) <= now));
  const night = begun.at(-1)?.night;
  const gaps: Gaps = new Set(session.offline ? ["what became of the PRs"] : []);

  // A follow-up's PR is as old as the first run that names it.
  const named = new Set(begun.flatMap(({ pr }) => pr ?? []));
  const first = earliestPull([...begun, ...all.filter(({ pr }) => pr && named.has(pr))]);
  const api = await reachPulls(session, begun, gaps);
  const listed = await api?.createdSince(first).catch(noting(gaps, "what became of the PRs"));
  const overall = await readStatus(session, { forFile: true });
  const status = night === undefined ? undefined : await readStatus(session, { night, forFile: true });

  const recordOf = recorder(ledger, { pulls: listed }, listed && (await pullGuessOf(session, all)));
  const counted = begun.map(recordOf).map((record): CountedRun => {
    const { entry, pull } = record;
    const shown = entry.night === night && !entry.earlier ? status?.runs : undefined;
    const seen = shown?.find(({ prd, slot }) => prd === entry.id && slot === iso(timeOfRun(entry)));
    // A worker that bypasses the ledger has only its PR to show for a success.
    const isSilentSuccess = pull && !entry.assignment && !entry.outcome;
    return { ...record, state: seen?.state ?? (isSilentSuccess ? "done" : runState(entry, now)) };
  });
  const figures = tally(counted.filter(({ state }) => state !== "waiting"));
  const { unknown } = figures.totals;
  if (listed && unknown > 0) gaps.add(`${count(unknown, "PR")} that GitHub does not list`);
  for (const { file } of overall.broken) gaps.add(`the ledger entry ${file}, which cannot be read`);

  const [score] = status?.nights ?? [];
  return {
    format: "afk-report",
    version: 1,
    repo: origin.slug,
    at: iso(now),
    timezone: machineZone(),
    since,
    ...figures,
    toDo: { runs: overall.runs, mergeOrder: overall.mergeOrder },
    lastNight: status && score && { ...score, runs: status.runs },
    unchecked: [...new Set([...gaps, ...overall.unchecked, ...(status?.unchecked ?? [])])],
  };
}
