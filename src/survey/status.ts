import { AfkError } from "../core/diagnostics.ts";
import { count } from "../core/text.ts";
import { iso } from "../core/time.ts";
import { quoted } from "../core/typed.ts";
import { machineZone } from "../core/zone.ts";
import type { Run, StatusReport } from "../generated/schemas.ts";
import type { LedgerState } from "../ledger/ledger.ts";
import { type Entry, workerStarted } from "../model/entry.ts";
import { findByName } from "../model/names.ts";
import { nextNight } from "../model/night.ts";
import type { Pull, Pulls } from "../model/pull.ts";
import { owning } from "../plan/bookings.ts";
import { isFresh, isUnreconciled, realRuns, type Thread, threadsOf, timeOfRun } from "../plan/morning/focus.ts";
import { overviewOf, scoreOf } from "../plan/morning/overview.ts";
import { SCORED } from "../plan/morning/standing.ts";
import { runState } from "../plan/morning/state.ts";
import { pullOfRun } from "../plan/queue/trail.ts";
import { readOldFile, refuseUnlessPast } from "../settings/init/write.ts";
import type { Session } from "./session.ts";
import { readDeliveries } from "./status-deliveries.ts";
import { gapOf, listingOnce, pullsFor } from "./status-pulls.ts";
import { type AskService, askService, readSightings } from "./status-runners.ts";
import { isTrackerUnread, observeThreads, startedIn } from "./status-world.ts";

export interface StatusRequest {
  night?: string;
  /** A PRD's name, as it was typed. */
  prd?: string;
  ask?: AskService;
  /** Leaves out all that a runner says in words, so that the result can be put in a file. */
  forFile?: boolean;
}

/** Each older run that may still need something costs requests, so only the newest of each kind are looked at. */
const MOST_LINGERING = 24;

function hasSelection({ repo, clock, settings: { timezone, window } }: Session): boolean {
  try {
    const file = readOldFile(repo.root, false);
    if (file) refuseUnlessPast(file, nextNight(clock.now(), timezone, window), clock.now());
    return false;
  } catch {
    return true;
  }
}

function threadNamed(name: string, threads: Thread[], night: string | undefined): Thread {
  const named = threads.map((thread) => ({ ...thread, id: thread.entry.id }));
  const found = findByName(name, named) ?? findByName(name.match(/^(?:.*\.scratch\/)?(\d+)-/)?.[1] ?? name, named);
  if (found) return found;
  const summary = `The ledger has no run of ${quoted(name)}${night ? ` in the night of ${night}` : ""}`;
  throw new AfkError({ summary, fix: "To see the runs:", command: "afk status" });
}

/** GitHub's PRs, where they can matter and can be had. Without them a markdown tracker still has much to show. */
async function reachPulls(session: Session, runs: Entry[], gaps: Set<string>): Promise<Pulls | undefined> {
  const isShared = session.claims === "shared";
  if (session.offline || !runs.some((run) => isShared || workerStarted(run))) return undefined;
  try {
    const pulls = listingOnce(await session.pulls());
    await pulls.open();
    return pulls;
  } catch (error) {
    if (isShared) throw error;
    gaps.add(gapOf("pull requests and their CI results", error));
    return undefined;
  }
}

/** Whether a run has an open PR. One that names no PR and has no branch of its own is matched by its PRD's id. */
async function withOpenPull(session: Session, open: Pull[]): Promise<(thread: Thread) => boolean> {
  if (open.length === 0) return () => false;
  const tracker = await session.tracker();
  const named = (run: Entry) => {
    const prd = { id: run.id, issue: tracker.sharedClaims ? Number(run.id) : undefined };
    return open.some((pull) => pull.createdAt >= timeOfRun(run) && tracker.isIntegrationPr(prd, pull));
  };
  return ({ entry, earlier }) =>
    [...earlier, entry].some((run) => workerStarted(run) && pullOfRun(run, open)) ||
    (!entry.assignment && !entry.pr?.includes("/pull/") && named(entry));
}

/** The runs worth reading the tracker and GitHub for: those asked for or current, and older ones that may linger. */
async function choose(
  session: Session,
  all: Entry[],
  { night, prd, forFile }: StatusRequest,
  open: Pull[],
  gaps: Set<string>,
) {
  const now = session.clock.now();
  const threads = threadsOf(all, night);
  const isAsked = night !== undefined || prd !== undefined;
  const named = prd === undefined ? threads : [threadNamed(prd, threads, night)];
  const wanted = isAsked ? named : threads.filter((thread) => isUnreconciled(thread) || isFresh(thread.entry, now));
  const ids = new Set(wanted.map(({ entry }) => entry.id));
  const others = (forFile ? [] : threadsOf(all)).filter(({ entry }) => !ids.has(entry.id));

  const withPull = others.filter(await withOpenPull(session, open));
  const isUnfinished = ({ entry }: Thread) =>
    !entry.dismissed && (runState(entry, now) !== "done" || !entry.pr?.includes("/pull/"));
  const unfinished = isAsked ? [] : others.filter((thread) => isUnfinished(thread) && !withPull.includes(thread));
  // Where a run is asked for, the others matter only for conflicts and stacks.
  const most = isAsked ? MOST_LINGERING / 4 : MOST_LINGERING;
  if (!isAsked && withPull.length > most) gaps.add(`${count(withPull.length - most, "older run")} with an open PR`);
  const isHalt = ({ entry }: Thread) => workerStarted(entry) || (session.claims === "shared" && !session.own);
  const lingering = [...withPull.slice(-most), ...unfinished.filter(isHalt).slice(-most)];
  return { ids, chosen: [...lingering, ...wanted].sort((a, b) => timeOfRun(a.entry) - timeOfRun(b.entry)) };
}

const brokenIn = ({ entries }: LedgerState, { night, prd }: StatusRequest): StatusReport["broken"] =>
  entries
    .filter((entry) => entry.phase === "broken" && !entry.reconciled && entry.night === (night ?? entry.night) && !prd)
    .map(({ night, id, path, problem = "It cannot be read" }) => ({ night, prd: id, file: path, problem }));

export async function readStatus(session: Session, request: StatusRequest = {}): Promise<StatusReport> {
  const gaps = new Set<string>();
  const [stored, origin] = await Promise.all([session.ledger.read("all"), session.repo.origin()]);
  const made = session.journal.made().map(({ trigger }) => trigger);
  const ledger = { ...stored, entries: owning(stored.entries, made), past: owning(stored.past, made) };
  const all = realRuns(ledger);
  const api = await reachPulls(session, all, gaps);
  const { ids, chosen } = await choose(session, all, request, (await api?.open()) ?? [], gaps);
  const pulls = api && (await pullsFor(startedIn(chosen), api, gaps));
  const existing = await observeThreads(chosen, ledger, session, pulls);

  const amended = new Map(realRuns(existing).map((entry) => [entry.path, entry]));
  const amend = (entry: Entry) => amended.get(entry.path) ?? entry;
  const threads = chosen.map((thread) => ({
    ...thread,
    entry: amend(thread.entry),
    earlier: thread.earlier.map(amend),
  }));
  const silent = threads.map(({ entry }) => entry).filter(({ id }) => ids.has(id));
  const [deliveries, sightings] = await Promise.all([
    readDeliveries(threads, { sources: session, existing, pulls, gaps }),
    readSightings(
      silent,
      session,
      request.forFile ? async () => undefined : (request.ask ?? askService(session)),
      gaps,
    ),
  ]);
  if (request.forFile)
    for (const [id, seen] of sightings) sightings.set(id, { ...seen, reason: undefined, url: undefined });

  const now = session.clock.now();
  const habits = { runner: session.settings.runner, hasSelection: hasSelection(session) };
  const trackerUnread = isTrackerUnread(session);
  const overview = overviewOf({
    existing,
    threads,
    deliveries,
    sightings,
    trackerUnread,
    worker: session.worker,
    habits,
    now,
  });
  const isListed = ({ prd, standing, reconciled, pr }: Run) => {
    if (request.night !== undefined || request.prd !== undefined) return ids.has(prd);
    if (standing === "missed" || standing === "unknown")
      return ids.has(prd) && !threads.some(({ entry }) => entry.id === prd && entry.dismissed);
    return !reconciled || pr?.state === "open" || SCORED[standing] !== "over";
  };
  const runs = overview.runs.filter(isListed);

  if (session.offline) {
    gaps.add("pull requests and their CI results").add("what the ledger has gained since the last fetch");
    if (trackerUnread) gaps.add("the issues, where workers leave their results");
  }
  const nights = [...new Set(runs.map(({ night }) => night))].sort();
  return {
    format: "afk-status",
    version: 1,
    repo: origin.slug,
    at: iso(now),
    timezone: machineZone(),
    runs,
    nights: nights.map((night) => scoreOf(night, all.map(amend), overview.runs, now)),
    mergeOrder: overview.mergeOrder.filter((id) => runs.some(({ prd }) => prd === id)),
    toReconcile: runs.filter(({ prd }) => overview.reconcilable.has(prd)).length,
    broken: brokenIn(ledger, request),
    unchecked: [...gaps],
  };
}
