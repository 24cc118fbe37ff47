import { machineZone } from "../core/machine-zone.ts";
import { count } from "../core/text.ts";
import { iso } from "../core/time.ts";
import type { StatusReport } from "../generated/schemas.ts";
import type { LedgerState } from "../ledger/ledger.ts";
import { type Entry, workerStarted } from "../model/entry.ts";
import { nextNight } from "../model/night.ts";
import type { Pull } from "../model/pull.ts";
import { owning } from "../plan/bookings.ts";
import { realRuns, type Thread, timeOfRun } from "../plan/morning/focus.ts";
import { pullNumber } from "../plan/morning/names.ts";
import { type Morning, overviewOf, scoreOf } from "../plan/morning/overview.ts";
import { type Asked, isAsked, listing, type Scope, scopeOf } from "../plan/morning/scope.ts";
import { pullOfRun } from "../plan/queue/trail.ts";
import { readOldFile, refuseUnlessPast } from "../settings/init/write.ts";
import type { Session } from "./session.ts";
import { readDeliveries } from "./status-deliveries.ts";
import { pullsFor, reachPulls } from "./status-pulls.ts";
import { type AskService, askService, readSightings, wordless } from "./status-runners.ts";
import { fetchingOnce, isTrackerUnread, observeThreads, startedIn } from "./status-world.ts";

interface StatusRequest extends Asked {
  ask?: AskService;
  /** Leaves out all that a runner says in words, so that the result can be put in a file. */
  forFile?: boolean;
}

/** Each older run costs requests, so only the newest of each kind are looked at. */
const MOST_OLDER = 24;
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

async function readScope(session: Session, all: Entry[], asked: Asked, open: Pull[]): Promise<Scope> {
  const tracker = open.length > 0 ? await session.tracker() : undefined;
  const bypassesLedger = session.claims === "shared" && !session.worker.own;
  function hasOpenPull(run: Entry): boolean {
    if (run.assignment || pullNumber(run.pr) !== undefined) return workerStarted(run) && !!pullOfRun(run, open);
    const isIts = (pull: Pull) => pull.createdAt >= timeOfRun(run) && tracker?.isIntegrationPr(run, pull);
    return (workerStarted(run) || bypassesLedger) && open.some(isIts);
  }
  // A tracker on GitHub takes a request for each PRD that has been closed.
  const mostOverdue = session.claims === "shared" ? MOST_OLDER : Infinity;
  return scopeOf(all, asked, { now: session.clock.now(), hasOpenPull, bypassesLedger, mostOverdue });
}

async function readMorning(session: Session, ledger: LedgerState, request: StatusRequest, gaps: Set<string>) {
  const all = realRuns(ledger);
  const api = await reachPulls(session, all, gaps);
  const scope = await readScope(session, all, request, (await api?.open()) ?? []);
  const most = request.forFile ? 0 : isAsked(request) ? MOST_BESIDE : MOST_OLDER;
  const unread = Math.max(0, scope.withPull.length - most);
  if (unread > 0 && !isAsked(request)) gaps.add(`${count(unread, "older run")} with an open PR`);
  const certain = [...scope.withPull.slice(unread), ...scope.current];
  const doubtful = scope.unfinished.slice(-MOST_OLDER);

  const pulls = api && (await pullsFor(startedIn(certain), api, gaps));
  const existing = await observeThreads(certain, doubtful, ledger, session, pulls);
  const amended = new Map(realRuns(existing).map((entry) => [entry.path, entry]));
  const amend = (entry: Entry) => amended.get(entry.path) ?? entry;
  const trackerUnread = isTrackerUnread(session);
  const mayBeOpen = ({ entry }: Thread) =>
    trackerUnread || existing.prds.some(({ id, role }) => id === entry.id && role !== "closed");
  const threads = [...doubtful.filter(mayBeOpen), ...certain]
    .map((thread) => ({ ...thread, entry: amend(thread.entry), earlier: thread.earlier.map(amend) }))
    .sort((a, b) => timeOfRun(a.entry) - timeOfRun(b.entry));

  const current = scope.current.map(({ entry }) => amend(entry));
  const [deliveries, sightings] = await Promise.all([
    readDeliveries(threads, { sources: session, existing, pulls, gaps }),
    request.forFile
      ? readSightings(current, session, async () => undefined, gaps).then(wordless)
      : readSightings(current, session, request.ask ?? askService(session), gaps),
  ]);
  const habits = { runner: session.settings.runner, hasSelection: hasSelection(session) };
  const terms = { worker: session.worker, offline: session.offline, habits, now: session.clock.now() };
  const morning: Morning = { existing, threads, deliveries, sightings, trackerUnread, ...terms };
  return { morning, scope, all: all.map(amend) };
}

const brokenIn = ({ entries }: LedgerState, { night, prd }: Asked): StatusReport["broken"] =>
  entries
    .filter((entry) => entry.phase === "broken" && !entry.reconciled && entry.night === (night ?? entry.night) && !prd)
    .map(({ night, id, path, problem = "It cannot be read" }) => ({ night, prd: id, file: path, problem }));

export async function readStatus(session: Session, request: StatusRequest = {}): Promise<StatusReport> {
  const [stored, origin] = await Promise.all([session.ledger.read("all"), session.repo.origin()]);
  const made = session.journal.made().map(({ trigger }) => trigger);
  const ledger = { ...stored, entries: owning(stored.entries, made), past: owning(stored.past, made) };
  const gaps = new Set<string>();
  const { morning, scope, all } = await readMorning(fetchingOnce(session), ledger, request, gaps);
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
    nights: nights.map((night) => scoreOf(night, all, overview.runs, now)),
    mergeOrder: overview.mergeOrder.filter((id) => runs.some(({ prd }) => prd === id)),
    toReconcile: runs.filter(({ prd }) => overview.reconcilable.has(prd)).length,
    broken: brokenIn(ledger, request),
    unchecked: [...gaps],
  };
}
