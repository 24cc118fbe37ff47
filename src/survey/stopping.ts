import type { Effects } from "../apply/steps.ts";
import { diagnosticsOf } from "../core/diagnostics.ts";
import type { Diagnostic, RunnerName } from "../generated/schemas.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { entriesToCheck, owning } from "../plan/bookings.ts";
import { type Existing, UNASKED } from "../plan/existing.ts";
import { rulesFor } from "../runners/registry.ts";
import { markedTriggers, withAccount } from "./account.ts";
import { observe, type Sources } from "./observe.ts";

export interface Stopping {
  existing: Existing;
  /** Why some of it could not be read. A trigger may then be armed that afk has not seen. */
  failures: Diagnostic[];
  /** What is down, made to fail at once so that it holds up no trigger that is still to be switched off. */
  down: Partial<Effects>;
}

type Readable = Sources & { ledger: Ledger };

/** The world without its tracker, and with the ledger as last fetched where origin is down too. */
async function readWhatIsLeft(sources: Readable, trackerError: unknown): Promise<Stopping> {
  const { ledger, journal, claims } = sources;
  const down: Partial<Effects> = { tracker: () => Promise.reject(trackerError) };
  const failures: Diagnostic[] = [];
  const state = await ledger.read().catch((error: unknown) => {
    const refuse = () => Promise.reject(error);
    down.ledger = { ...ledger, update: refuse, refresh: refuse };
    failures.push(...diagnosticsOf(error));
    return ledger.lastFetched();
  });
  const entries = owning(
    state.entries,
    journal.made().map(({ trigger }) => trigger),
  );
  const unread = { prds: [], isCurrent: false, openPrs: new Map(), account: UNASKED };
  return { existing: { ...state, ...unread, entries, claims, intents: journal.intents() }, failures, down };
}

/** The world for `destroy`, which switches triggers off whatever else is down, and whatever the ledger has lost. */
export async function readForStopping(sources: Readable, runner: RunnerName, named: string[]): Promise<Stopping> {
  const now = sources.clock.now();
  const ahead = sources.journal.made().filter(({ slot }) => Date.parse(slot) > now);
  sources
    .runner(runner)
    .then((each) => each.list())
    .catch(() => {});
  const read = await observe(sources, { pulls: false, only: [...named, ...ahead.map(({ prd }) => prd)] }).then(
    (existing): Stopping => ({ existing, failures: [], down: {} }),
    (error: unknown) => readWhatIsLeft(sources, error),
  );
  const unrecorded = ahead
    .map(({ trigger }) => trigger)
    .filter((id) => !read.existing.entries.some(({ trigger }) => trigger === id));
  const { existing, failures } = await withAccount(sources, read.existing, {
    runners: [runner, "local", ...unrecorded.map((id) => rulesFor(id).name)],
    entries: entriesToCheck(read.existing, undefined, now),
    rumoured: [...unrecorded, ...markedTriggers(read.existing)],
  });
  return { existing, failures: [...read.failures, ...failures], down: read.down };
}
