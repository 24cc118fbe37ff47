import type { Journal } from "../apply/journal.ts";
import type { Claims } from "../claims/claims.ts";
import { gather } from "../core/diagnostics.ts";
import type { Clock } from "../core/time.ts";
import type { RunnerName } from "../generated/schemas.ts";
import type { Branches } from "../git/branches.ts";
import { readForQueue } from "../history/read.ts";
import { withReplies } from "../history/replies.ts";
import type { LedgerReader, LedgerState } from "../ledger/ledger.ts";
import type { Entry } from "../model/entry.ts";
import type { Prd } from "../model/prd.ts";
import type { Pull, Pulls } from "../model/pull.ts";
import { owning } from "../plan/bookings.ts";
import { type Existing, UNASKED } from "../plan/existing.ts";
import type { RunnerReader } from "../runners/runner.ts";
import type { TrackerReader } from "../trackers/tracker.ts";

/** All that planning gets to see of the world. Nothing here can change it. */
export interface Sources {
  offline: boolean;
  /** Whether the layouts that only afk's own workers take are read too. */
  own: boolean;
  claims: Claims;
  naming?: Existing["naming"];
  clock: Pick<Clock, "now">;
  ledger: LedgerReader;
  journal: Pick<Journal, "intents" | "made">;
  tracker(): Promise<TrackerReader>;
  /** Whether the tracker shows all that origin has. A checkout that is behind does not. */
  isCurrent(): Promise<boolean>;
  pulls(): Promise<Pulls>;
  /** Fetches these branches of origin. */
  branches(names: string[]): Promise<Branches>;
  runner(name: RunnerName): Promise<RunnerReader>;
}

interface ObserveOptions {
  /** False leaves out the pull requests. */
  pulls?: boolean;
  /** The names of the PRDs that matter beside those in the ledger. A tracker on the network may then skip the rest. */
  only?: string[];
}

function integrationPrs(tracker: TrackerReader, prds: Prd[], pulls: Pull[]): Map<string, Pull> {
  const found = new Map<string, Pull>();
  for (const pull of pulls) {
    const matches = prds.filter((prd) => tracker.isIntegrationPr(prd, pull));
    // The branch feature/search-v2-x belongs to search-v2, not to search.
    const own = matches.filter(({ id }) => !matches.some((other) => other.id.startsWith(`${id}-`)));
    for (const { id } of own) found.set(id, pull);
  }
  return found;
}

async function readPrds(sources: Sources, only: string[] | undefined, withPulls: boolean): Promise<Prd[]> {
  const { own, journal } = sources;
  const closedByMerges = withPulls ? async () => (await sources.pulls()).closedByMerges() : undefined;
  if (!only || !sources.claims.shared) return (await sources.tracker()).read({ own, closedByMerges });
  const [tracker, { entries }] = await Promise.all([sources.tracker(), sources.ledger.read()]);
  const known = [...entries.map(({ id }) => id), ...journal.intents().map(({ prd }) => prd)];
  return tracker.read({ own, only: [...new Set([...only, ...known])] });
}

/** A worker that bypasses the ledger reports a halt only in the tracker. A new booking would hide it. */
async function withResultsHandedBack(sources: Sources, entries: Entry[], prds: Prd[]): Promise<Entry[]> {
  const isOpen = (entry: Entry) => prds.some(({ id, role }) => id === entry.id && role !== "closed");
  const handedBack = entries.filter((entry) => entry.phase === "handed-back" && isOpen(entry));
  if (handedBack.length === 0) return entries;
  const found = await (await sources.tracker()).withResults(handedBack, prds, await sources.pulls());
  return entries.map((entry) => found.find(({ path }) => path === entry.path) ?? entry);
}

/** A booking that this clone made is the user's, whatever email its commit has. */
export function withOwnMarked(state: LedgerState, { journal }: Pick<Sources, "journal">): LedgerState {
  const made = journal.made().map(({ trigger }) => trigger);
  return { ...state, entries: owning(state.entries, made), past: owning(state.past, made) };
}

/** The world where only the ledger was read. */
export function ledgerAlone(state: LedgerState, { claims, journal }: Sources): Existing {
  const unread = { prds: [], isCurrent: false, openPrs: new Map(), account: UNASKED };
  return { ...state, ...unread, claims, intents: journal.intents() };
}

/** Reads tracker, ledger and open PRs together. It asks no runner, and so does not start `claude`. */
export async function observe(sources: Sources, { pulls = true, only }: ObserveOptions = {}): Promise<Existing> {
  const withPulls = pulls && !sources.offline;
  const [state, open, prds, tracker] = await gather([
    sources.ledger.read().then((stored) => withOwnMarked(stored, sources)),
    withPulls ? sources.pulls().then((each) => each.open()) : undefined,
    readPrds(sources, only, withPulls),
    sources.tracker(),
  ]);
  const entries = tracker.withClaims(withReplies(state.entries, prds), prds, sources.clock.now());
  return {
    ...ledgerAlone(state, sources),
    entries: withPulls ? await withResultsHandedBack(sources, entries, prds) : entries,
    past: withReplies(state.past, prds),
    prds,
    // It costs a git command, and matters only where a PRD of the ledger is missing.
    isCurrent: state.entries.every(({ id }) => prds.some((prd) => prd.id === id)) || (await sources.isCurrent()),
    naming: sources.naming,
    openPrs: integrationPrs(tracker, prds, open ?? []),
    delivered:
      open &&
      (await readForQueue({ existing: { ...state, prds, claims: sources.claims }, open, prompted: only }, sources)),
  };
}

export const UNCHECKED_OFFLINE = ["open pull requests", "what origin has gained since the last fetch"];
