import type { Drift } from "../generated/schemas.ts";
import { isClaim, type Prd } from "../model/prd.ts";
import { rulesFor } from "../runners/index.ts";
import type { Request, TriggerDifference } from "../runners/runner.ts";
import { isReleased, isUnattended, type OwnBooking } from "./bookings.ts";
import type { PlanContext } from "./job.ts";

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

/** A claim cannot be put on a parent that is closed, or whose file afk cannot edit. */
const takesClaim = ({ role, problems, ledgerOnly }: Prd): boolean =>
  !ledgerOnly && role !== "closed" && problems.every(({ code }) => code === "not-pushed" || code === "behind");

/** How a booking has come apart from what afk made, or from `request`, which the settings now give for its slot. */
export function driftOf({ entry, seen, trigger }: OwnBooking, request: Request, context: PlanContext): Drift[] {
  const { existing, settings } = context;
  const clearConnectors = settings.connectors === "none";
  const drift = new Set<Drift>();
  if (seen === "gone") drift.add("routine-gone");
  else if (seen !== "unknown") {
    for (const { field } of rulesFor(trigger).differences(seen, request, { clearConnectors }))
      drift.add(BY_FIELD[field]);
  }
  if (isUnattended(seen)) drift.add("runner-stopped");
  if (isReleased(entry)) drift.add("entry-released");
  if (!entry.listed) drift.add("row-missing");
  const parent = existing.claims.inTracker && existing.prds.find(({ id }) => id === entry.id);
  if (parent && takesClaim(parent) && !isClaim(parent.role)) drift.add("claim-missing");
  return [...drift];
}
