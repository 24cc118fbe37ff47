import type { Existing } from "../plan/existing.ts";
import { planReconcile } from "../plan/replay.ts";
import { rulesFor, runnersWhere } from "../runners/index.ts";
import { runnersOf, withAccount } from "./account.ts";
import { observe, type Sources } from "./observe.ts";
import type { Surveyed } from "./planning.ts";

/** Adds the triggers of the open runs whose runner alone knows whether they are over. */
export async function withLateStarters(sources: Sources, existing: Existing): Promise<Existing> {
  const runners = runnersWhere(({ traits }) => traits.startsLate && (traits.asking === "free" || !sources.offline));
  const entries = existing.entries.filter(
    ({ trigger = "", reconciled }) => !reconciled && runners.includes(rulesFor(trigger).name),
  );
  if (entries.length === 0) return existing;
  const asked = runnersOf(entries.flatMap(({ trigger }) => trigger ?? []));
  return (await withAccount(sources, existing, { runners: asked, entries })).existing;
}

/** The world with every result that workers have left. `untouched` has the entries whose claim no worker took. */
export async function observeResults(
  sources: Sources,
  only: string[],
): Promise<{ existing: Existing; untouched: Set<string> }> {
  const [observed, tracker] = await Promise.all([observe(sources, { pulls: false, only }), sources.tracker()]);
  const untouched = new Set(observed.entries.filter(({ phase }) => phase === "scheduled").map(({ path }) => path));
  // Only on a shared tracker can a result be anywhere but in the ledger.
  const entries = sources.claims.shared
    ? await tracker.withResults(observed.entries, observed.prds, await sources.pulls())
    : observed.entries;
  return { existing: await withLateStarters(sources, { ...observed, entries }), untouched };
}

export async function surveyReconcile(sources: Sources, timezone: string): Promise<Surveyed> {
  const { existing, untouched } = await observeResults(sources, []);
  return { changeset: planReconcile({ existing, now: sources.clock.now(), untouched }, timezone), existing };
}
