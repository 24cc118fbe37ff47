import type { Job } from "../apply/steps.ts";
import { triggersToCheck } from "../plan/bookings.ts";
import type { Existing } from "../plan/existing.ts";
import { markdownTracker } from "../trackers/markdown/index.ts";
import { observe, readAccount } from "./observe.ts";
import type { Session } from "./session.ts";

/**
 * The world for `destroy`, which needs only the ledger to stop workers. A service that is down shows when a routine is
 * disarmed, and a tracker that cannot be read fails only the step that releases the claim.
 */
export async function readForStopping(session: Session): Promise<{ existing: Existing; job(): Promise<Job> }> {
  const listing = session.listing();
  listing.catch(() => {});
  let unread: { error: unknown } | undefined;
  const existing = await observe(session, { pulls: false }).catch(async (error: unknown): Promise<Existing> => {
    unread = { error };
    return { ...(await session.ledger.read()), prds: [], openPrs: new Map(), intents: session.journal.intents() };
  });
  const triggers = triggersToCheck(existing, undefined, session.clock.now());
  existing.account = await readAccount(await session.routines(), triggers, listing).catch(() => undefined);

  const parentOf: Job["parentOf"] = (prd) => {
    if (unread) throw unread.error;
    return existing.prds.find(({ id }) => id === prd);
  };
  // With no parent to hand it, the tracker is never used, so any will do.
  const idle = unread && markdownTracker(session.repo.checkout, session.config.labels);
  return { existing, job: async () => ({ ...(await session.effects(idle)), parentOf, armed: new Map() }) };
}
