import type { Journal } from "../apply/journal.ts";
import { gather } from "../core/diagnostics.ts";
import type { Clock } from "../core/time.ts";
import type { LedgerReader } from "../ledger/ledger.ts";
import type { Prd } from "../model/prd.ts";
import type { Pull, Pulls } from "../model/pull.ts";
import type { Account, Existing } from "../plan/existing.ts";
import type { RoutinesReader } from "../runners/routines/routines.ts";
import type { TrackerReader } from "../trackers/tracker.ts";

/** All that planning gets to see of the world. Nothing here can change it. */
export interface Sources {
  offline: boolean;
  /** Whether parents of the wider convention are read too. */
  own: boolean;
  clock: Pick<Clock, "now">;
  ledger: LedgerReader;
  journal: Pick<Journal, "intents">;
  tracker(): Promise<TrackerReader>;
  pulls(): Promise<Pulls>;
  routines(): Promise<RoutinesReader>;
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

/** Reads tracker, ledger and open PRs together. It does not start `claude`. */
export async function observe(sources: Sources, { pulls = true }: { pulls?: boolean } = {}): Promise<Existing> {
  const tracker = sources.tracker();
  const [state, open, prds] = await gather([
    sources.ledger.read(),
    pulls && !sources.offline ? sources.pulls().then((each) => each.open()) : [],
    tracker.then((each) => each.read({ own: sources.own })),
  ]);
  return {
    ...state,
    entries: (await tracker).withClaims(state.entries, prds, sources.clock.now()),
    prds,
    openPrs: integrationPrs(await tracker, prds, open),
    intents: sources.journal.intents(),
  };
}

/** The list and these routines. Absence from the list proves nothing, so each one that it lacks is asked for by id. */
export async function readAccount(
  routines: RoutinesReader,
  triggers: string[],
  listing = routines.list(),
): Promise<Account> {
  const listed = await listing;
  const account: Account = { routines: [...listed.routines], gone: [], cutShort: listed.cutShort };
  for (const trigger of new Set(triggers)) {
    if (listed.routines.some(({ id }) => id === trigger)) continue;
    const routine = await routines.get(trigger);
    if (routine) account.routines.push(routine);
    else account.gone.push(trigger);
  }
  return account;
}

export const UNCHECKED_OFFLINE = ["open pull requests", "what origin has gained since the last fetch"];
