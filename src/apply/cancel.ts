import type { Cancel, Outcome } from "../generated/schemas.ts";
import type { Job } from "./steps.ts";
import { giveUp, releaseClaim } from "./undo.ts";

export function cancelComment({ slot, holds }: Cancel): string {
  const trigger = holds.at(-1)?.trigger;
  return slot && trigger
    ? `Cancelled the run at ${slot} (routine ${trigger}), claim released.`
    : "Booking cancelled, claim released.";
}

export async function cancel(job: Job, change: Cancel, outcome: Outcome): Promise<void> {
  const { prd, holds } = change;
  job.journal.begin({ prd });
  let failure: { error: unknown } | undefined;
  for (const hold of holds) failure = (await giveUp(job, prd, hold, outcome.notes)) ?? failure;
  await releaseClaim(
    job,
    prd,
    holds.map(({ trigger }) => trigger),
    cancelComment(change),
  );
  job.journal.end(prd);
  if (!failure) return;
  outcome.notes.unshift("Its entry and claim are released, so a worker that starts will exit.");
  throw failure.error;
}
