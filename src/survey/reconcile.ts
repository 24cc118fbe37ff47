import type { LedgerState } from "../ledger/ledger.ts";
import { planReplays, type Replay } from "../plan/replay.ts";
import { observe, type Sources } from "./observe.ts";

export async function planReconcile(
  sources: Sources,
): Promise<{ replays: Replay[]; notes: string[]; ledger: LedgerState }> {
  const [existing, tracker] = await Promise.all([observe(sources, { pulls: false }), sources.tracker()]);
  const { prds } = existing;
  const entries = tracker.sharedClaims
    ? await tracker.withResults(existing.entries, prds, await sources.pulls())
    : existing.entries;
  const untouched = new Set(existing.entries.filter(({ phase }) => phase === "scheduled").map(({ path }) => path));
  const shared = tracker.sharedClaims ? { untouched } : undefined;
  return { ...planReplays(entries, prds, sources.clock.now(), shared), ledger: await sources.ledger.read() };
}
