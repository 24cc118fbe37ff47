// The problems of a listed PRD that show only once it has a slot.
import type { Cancel, Diagnostic, QueuedPrd } from "../generated/schemas.ts";
import { staysIn } from "./changes.ts";
import { notQueueable } from "./desired.ts";
import type { PlanContext } from "./job.ts";
import type { Placing } from "./place.ts";
import { comingRun, orderProblem } from "./queue/stacks.ts";
import { backlogOf } from "./queue/work.ts";

interface PlacedPlan extends Placing {
  cancels: Cancel[];
  queue: Map<string, QueuedPrd>;
}

/** A booking that goes to another night or runner is made afresh, so its PRD must be queueable but for its claim. */
function againstRebooking(prd: string, queued: QueuedPrd | undefined): Diagnostic | undefined {
  const reasons = queued?.reasons.filter(({ code }) => code !== "claimed") ?? [];
  return notQueueable(prd, queued && { ...queued, reasons, queueable: reasons.length === 0 });
}

/** Says why a PRD cannot have the place that it was given. */
export function objectionsIn(
  { places, overflow, bookings, cancels, queue }: PlacedPlan,
  context: PlanContext,
): (prd: string) => Diagnostic | undefined {
  const { existing, target } = context;
  const backlog = backlogOf(existing, target.worker);
  function turnOf(prd: string): number | undefined {
    if (overflow.includes(prd) || cancels.some((cancel) => cancel.prd === prd)) return Infinity;
    return places.get(prd)?.slot ?? comingRun(prd, existing.entries)?.slot;
  }
  return (prd) => {
    const [place, booking] = [places.get(prd), bookings.get(prd)];
    if (!place) return undefined;
    const isReplaced = booking?.standing === "own" && !staysIn(booking, place, context);
    return (isReplaced && againstRebooking(prd, queue.get(prd))) || orderProblem(prd, { queue, backlog, turnOf });
  };
}
