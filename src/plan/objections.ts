// The problems of a listed PRD that show only once it has a slot.
import type { Cancel, Diagnostic, QueuedPrd } from "../generated/schemas.ts";
import { staysIn } from "./changes.ts";
import { notQueueable } from "./desired.ts";
import type { NightContext } from "./job.ts";
import type { Placing } from "./place.ts";
import { comingRun, isBuilt } from "./queue/stacks.ts";
import { backlogOf } from "./queue/work.ts";

/** A booking that goes to another night or runner is made afresh, so its PRD must be queueable but for its claim. */
function againstRebooking(prd: string, queued: QueuedPrd | undefined): Diagnostic | undefined {
  const reasons = queued?.reasons.filter(({ code }) => code !== "claimed") ?? [];
  return notQueueable(prd, queued && { ...queued, reasons, queueable: reasons.length === 0 });
}

/** Says why a PRD cannot have the place that it was given. */
export function objectionsIn({ places, overflow, bookings }: Placing, cancels: Cancel[], context: NightContext) {
  const { existing, target, queue } = context;
  const backlog = backlogOf(existing, target.worker);

  /** When the PRD's run comes once the plan is applied, or Infinity where it has none. */
  function turnOf(prd: string): number {
    if (overflow.includes(prd) || cancels.some((cancel) => cancel.prd === prd)) return Infinity;
    return places.get(prd)?.slot ?? comingRun(prd, existing.entries)?.slot ?? Infinity;
  }

  /** Why the PRD would come to its slot before there is a branch to build on. */
  function againstOrder(prd: string): Diagnostic | undefined {
    const [base] = queue.get(prd)?.after ?? [];
    if (base === undefined || isBuilt(base, backlog) || turnOf(base) < turnOf(prd)) return undefined;
    return {
      summary: `PRD ${prd} builds on ${base}, which would not run before it`,
      fix: `List ${base} above it, or take ${prd} out. If ${base} has had its slot, book both for another night.`,
    };
  }

  return (prd: string): Diagnostic | undefined => {
    const [place, booking] = [places.get(prd), bookings.get(prd)];
    if (!place) return undefined;
    const isReplaced = booking?.standing === "own" && !staysIn(booking, place, context);
    return (isReplaced && againstRebooking(prd, queue.get(prd))) || againstOrder(prd);
  };
}
