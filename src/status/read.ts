import { count } from "../core/text.ts";
import { iso } from "../core/time.ts";
import { machineZone } from "../core/zone.ts";
import type { StatusReport } from "../generated/schemas.ts";
import { byTime, type LatestRun, realRuns, runsOf } from "../history/runs.ts";
import type { LedgerState } from "../ledger/ledger.ts";
import { type Entry, workerStarted } from "../model/entry.ts";
import { nextNight } from "../model/night.ts";
import { readOldFile, refuseUnlessPast } from "../settings/init/write.ts";
import { withOwnMarked } from "../survey/observe.ts";
import type { Session } from "../survey/session.ts";
import { fetchingOnce, type Gaps, pullsFor, reachPulls } from "./github.ts";
import { type Morning, overviewOf, scoreOf } from "./overview.ts";
import { readPushedWork } from "./pushed-work.ts";
import { type AskService, askService, readObservations } from "./runners.ts";
import { isAsked, listing, MOST_OLDER, readScope, type StatusQuery } from "./scope.ts";
import { isTrackerUnread, observeRuns, pullGuessOf } from "./world.ts";

interface StatusRequest extends StatusQuery {
  ask?: AskService;
  /** Leaves out all that a runner says in words, so that the result can be put in a file. */
  forFile?: boolean;
  /** Reads the run of every open PR, however old. */
  everyPull?: boolean;
}

/** Beside a run that was asked for, the others matter only for conflicts and stacks. */
const MOST_BESIDE = 6;

/** Whether `afk init` would refuse to replace the selection file. */
function hasSelection({ repo, clock, settings: { timezone, window } }: Session): boolean {
  try {
    const file = readOldFile(repo.root, false);
    if (file) refuseUnlessPast(file, nextNight(clock.now(), timezone, window), clock.now());
    return false;
  } catch {
    return true;
  }
}

export async function readMorning(opened: Session, request: StatusRequest) {
  const session = fetchingOnce(opened);
  const ledger = withOwnMarked(await session.ledger.read("all"), session);
  const gaps: Gaps = new Set();
  const all = realRuns(ledger);
  const api = await reachPulls(session, all, gaps);
  const scope = await readScope(session, all, request, (await api?.open()) ?? []);
  const most = request.everyPull ? Infinity : isAsked(request) ? MOST_BESIDE : MOST_OLDER;
  const unread = Math.max(0, scope.withPull.length - most);
  if (unread > 0 && !isAsked(request)) gaps.add(`${count(unread, "older run")} with an open PR`);
  const certain = [...scope.withPull.slice(unread), ...scope.current];
  const unfinished = scope.unfinished.slice(-MOST_OLDER);

  const pulls = api && (await pullsFor(certain.flatMap(runsOf).filter(workerStarted), api, gaps));
  const cached = pulls ? { ...session, pulls: async () => pulls } : session;
  const existing = await observeRuns(certain, unfinished, ledger, cached, pulls);
  const amended = new Map(realRuns(existing).map((entry) => [entry.path, entry]));
  const amend = (entry: Entry) => amended.get(entry.path) ?? entry;
  const trackerUnread = isTrackerUnread(session);
  const mayBeOpen = ({ entry }: LatestRun) =>
    trackerUnread || existing.prds.some(({ id, role }) => id === entry.id && role !== "closed");
  const shown = [...unfinished.filter(mayBeOpen), ...certain]
    .map((latest) => ({ ...latest, entry: amend(latest.entry), earlier: latest.earlier.map(amend) }))
    .sort(byTime);

  const current = scope.current.map(({ entry }) => amend(entry));
  const guess = pulls && (await pullGuessOf(session, all, existing.prds));
  const ask = request.forFile ? async () => undefined : (request.ask ?? askService(session));
  const [works, observations] = await Promise.all([
    readPushedWork(shown, { existing, pulls, guess }, cached, gaps),
    readObservations(current, session, ask, gaps),
  ]);
  // A runner's words may hold paths and lines of a log.
  if (request.forFile)
    for (const seen of observations.values()) Object.assign(seen, { reason: undefined, url: undefined });
  const nextTerms = {
    runner: session.settings.runner,
    hasSelection: hasSelection(session),
    hasCheck: !!session.config.local?.check,
  };
  const terms = { worker: session.worker, offline: session.offline, nextTerms, now: session.clock.now() };
  const morning: Morning = { existing, shown, works, observations, trackerUnread, ...terms };
  return { morning, scope, all: all.map(amend), ledger, gaps };
}

const brokenIn = ({ entries }: LedgerState, { night, prd }: StatusQuery): StatusReport["broken"] =>
  entries
    .filter((entry) => entry.phase === "broken" && !entry.reconciled && entry.night === (night ?? entry.night) && !prd)
    .map(({ night, id, path, problem = "It cannot be read" }) => ({ night, prd: id, file: path, problem }));

export async function readStatus(session: Session, request: StatusRequest = {}): Promise<StatusReport> {
  const origin = await session.repo.origin();
  const { morning, scope, all, ledger, gaps } = await readMorning(session, request);
  if (session.offline) {
    gaps.add("pull requests and their CI results").add("what the ledger has gained since the last fetch");
    if (morning.trackerUnread) gaps.add("the issues, where workers leave their results");
  }

  const { now } = morning;
  const overview = overviewOf(morning);
  const runs = listing(overview.runs, scope, all, request, now);
  const unlisted = scope.overdue.filter(({ entry }) => !runs.some(({ prd }) => prd === entry.id)).length;
  if (unlisted > 0) gaps.add(`${count(unlisted, "older run")} that afk reconcile has yet to record`);
  const nights = [...new Set(runs.map(({ night }) => night))].sort();
  return {
    format: "afk-status",
    version: 1,
    repo: origin.slug,
    at: iso(now),
    timezone: machineZone(),
    runs,
    nights: nights.map((night) => ({ night, score: scoreOf(night, all, overview.runs, now) })),
    mergeOrder: overview.mergeOrder.filter((id) => runs.some(({ prd }) => prd === id)),
    toReconcile: runs.filter(({ prd }) => overview.reconcilable.has(prd)).length,
    broken: brokenIn(ledger, request),
    unchecked: [...gaps],
  };
}
