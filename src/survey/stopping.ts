import type { Effects } from "../apply/steps.ts";
import { diagnosticsOf } from "../core/diagnostics.ts";
import type { Diagnostic, RunnerName } from "../generated/schemas.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { workerStarted } from "../model/entry.ts";
import { entriesToCheck } from "../plan/bookings.ts";
import type { Existing } from "../plan/existing.ts";
import { runnersWhere } from "../runners/index.ts";
import { cancelledTriggers, markedTriggers, runnersOf, unrecordedBookings, withAccount } from "./account.ts";
import { ledgerAlone, observe, type Sources, withOwnMarked } from "./observe.ts";

export interface Stopping {
  existing: Existing;
  /** Why some of it could not be read. A trigger may then be armed that afk has not seen. */
  failures: Diagnostic[];
  /** Stand-ins for the tracker or ledger that is down. They fail at once, so that no disarm waits for a timeout. */
  down: Partial<Effects>;
}

interface StoppingInput {
  /** Undefined where a mistake in afk.yaml hides it. */
  runner: RunnerName | undefined;
  /** Whether the repo is set up for routines. Another of the user's machines may then have booked some. */
  hasRemoteEnv: boolean;
  /** The PRDs on the command line. */
  named: string[];
}

type Readable = Sources & { ledger: Ledger };

/** The world without its tracker, and with the ledger as last fetched where origin is down too. */
async function readWhatIsLeft(sources: Readable, trackerError: unknown): Promise<Stopping> {
  const { ledger } = sources;
  const down: Partial<Effects> = { tracker: () => Promise.reject(trackerError) };
  const failures: Diagnostic[] = [];
  const state = await ledger.read().catch((error: unknown) => {
    const refuse = () => Promise.reject(error);
    down.ledger = { ...ledger, update: refuse, refresh: refuse };
    failures.push(...diagnosticsOf(error));
    return ledger.lastFetched();
  });
  return { existing: ledgerAlone(withOwnMarked(state, sources), sources), failures, down };
}

/** A cancel needs only the parents' states, which costs far fewer requests than their slices. */
const forClaims = (sources: Sources): Sources => ({
  ...sources,
  async tracker() {
    const tracker = await sources.tracker();
    return { ...tracker, read: (options) => tracker.read({ ...options, claimsOnly: true }) };
  },
});

/** The world for `destroy`, which switches triggers off whatever else is down, and whatever the ledger has lost. */
export async function readForStopping(
  sources: Readable,
  { runner, hasRemoteEnv, named }: StoppingInput,
): Promise<Stopping> {
  const now = sources.clock.now();
  const inUse = runnersWhere(({ isInUse }) => isInUse?.({ hasRemoteEnv }));
  // A runner is slow, so it is asked first. If it fails, `withAccount` reports that below.
  const slowest = inUse[0] ?? runner;
  const isCutShort =
    slowest &&
    sources
      .runner(slowest)
      .then(async (each) => (await each.list()).cutShort)
      .catch(() => false);
  const look = (only: string[] | undefined) =>
    observe(forClaims(sources), { pulls: false, only }).then(
      (existing): Stopping => ({ existing, failures: [], down: {} }),
      (error: unknown) => readWhatIsLeft(sources, error),
    );
  let read = await look([...named, ...unrecordedBookings(sources, []).map(({ prd }) => prd)]);
  // With no ledger and no whole list, only the tracker's comments name a routine that another machine made.
  const hasNoLedger = read.existing.entries.length + read.existing.past.length === 0;
  if (hasNoLedger && sources.claims.shared && !read.down.tracker && (await isCutShort)) read = await look(undefined);

  const { entries } = read.existing;
  const unrecorded = unrecordedBookings(sources, entries).map(({ trigger }) => trigger);
  const startedEarly = entries.filter((entry) => workerStarted(entry) && (entry.slot ?? 0) > now);
  const cancelled = cancelledTriggers(read.existing, now);
  const toCheck = [...entriesToCheck(read.existing, now), ...startedEarly];
  const { existing, failures } = await withAccount(sources, read.existing, {
    runners: [
      ...(runner ? [runner] : inUse),
      ...runnersWhere(({ traits }) => traits.asking === "free"),
      ...runnersOf(unrecorded),
    ],
    // A booking that looks like a teammate's may be the user's, made on another machine under another email.
    optional: [...inUse, ...runnersOf([...cancelled, ...toCheck.flatMap(({ trigger }) => trigger ?? [])])],
    entries: toCheck,
    mentioned: [...unrecorded, ...cancelled, ...markedTriggers(read.existing)],
  });
  return { existing, failures: [...read.failures, ...failures], down: read.down };
}
