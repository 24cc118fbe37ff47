import { claimsOf } from "../claims/index.ts";
import type { Existing } from "../plan/existing.ts";
import { planReconcile } from "../plan/replay.ts";
import { rulesFor } from "../runners/registry.ts";
import { withAccount } from "./account.ts";
import { observe, type Sources } from "./observe.ts";
import type { Surveyed } from "./planning.ts";

/** With what this machine knows of its own runs, which costs no call to any service. */
export async function withLocalRuns(sources: Sources, existing: Existing): Promise<Existing> {
  const entries = existing.entries.filter(
    ({ trigger = "", reconciled }) => !reconciled && rulesFor(trigger).name === "local",
  );
  return entries.length === 0
    ? existing
    : (await withAccount(sources, existing, { runners: ["local"], entries })).existing;
}

/** The world with every result that workers have left. `untouched` has the entries whose claim no worker took. */
export async function observeResults(
  sources: Sources,
  only: string[],
): Promise<{ existing: Existing; untouched: Set<string> }> {
  const [observed, tracker] = await Promise.all([observe(sources, { pulls: false, only }), sources.tracker()]);
  const untouched = new Set(observed.entries.filter(({ phase }) => phase === "scheduled").map(({ path }) => path));
  // Only on a shared tracker can a result be anywhere but in the ledger.
  const entries = claimsOf(sources).shared
    ? await tracker.withResults(observed.entries, observed.prds, await sources.pulls())
    : observed.entries;
  return { existing: await withLocalRuns(sources, { ...observed, entries }), untouched };
}

export async function surveyReconcile(sources: Sources, timezone: string): Promise<Surveyed> {
  const { existing, untouched } = await observeResults(sources, []);
  return { changeset: planReconcile({ existing, now: sources.clock.now(), untouched }, timezone), existing };
}
