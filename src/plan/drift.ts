import type { Drift } from "../generated/schemas.ts";
import { isClaim, type Prd } from "../model/prd.ts";
import { rulesFor } from "../runners/index.ts";
import type { Request, TriggerDifference } from "../runners/runner.ts";
import { isReleased, isUnattended, type OwnBooking } from "./bookings.ts";

const BY_FIELD: Record<TriggerDifference["field"], Drift> = {
  enabled: "routine-off",
  time: "routine-retimed",
  prompt: "routine-edited",
  repo: "routine-edited",
  environment: "routine-edited",
  model: "routine-edited",
  connectors: "connectors-attached",
  settings: "settings-changed",
  outsiders: "outsider-edited",
};

interface Expected {
  /** As it should be at the slot that the booking has. */
  request: Request;
  clearConnectors: boolean;
  /** The parent, where it should carry a claim. */
  claimed: Prd | undefined;
}

/** How a booking has come apart from what afk made, or from what the settings now say. */
export function driftOf(
  { entry, seen, trigger }: OwnBooking,
  { request, clearConnectors, claimed }: Expected,
): Drift[] {
  const drift = new Set<Drift>();
  if (seen === "gone") drift.add("routine-gone");
  else if (seen !== "unknown") {
    for (const { field } of rulesFor(trigger).differences(seen, request, { clearConnectors }))
      drift.add(BY_FIELD[field]);
  }
  if (isUnattended(seen)) drift.add("runner-stopped");
  if (isReleased(entry)) drift.add("entry-released");
  if (!entry.listed) drift.add("row-missing");
  if (claimed && !claimed.ledgerOnly && !isClaim(claimed.role)) drift.add("claim-missing");
  return [...drift];
}
