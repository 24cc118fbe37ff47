import type { Drift, RoutineBody } from "../generated/schemas.ts";
import { isClaim, type Prd } from "../model/prd.ts";
import { differences } from "../runners/routines/compare.ts";
import { isReleased, type OwnBooking } from "./bookings.ts";

const BY_FIELD = {
  enabled: "routine-off",
  time: "routine-retimed",
  prompt: "routine-edited",
  repo: "routine-edited",
  environment: "routine-edited",
  model: "routine-edited",
  connectors: "connectors-attached",
} as const;

interface Expected {
  /** The routine as it should be at the slot that the booking has. */
  body: RoutineBody;
  clearConnectors: boolean;
  /** The parent, where it should carry a claim. */
  claimed: Prd | undefined;
}

/** How a booking has come apart from what afk made. */
export function driftOf({ entry, routine }: OwnBooking, { body, clearConnectors, claimed }: Expected): Drift[] {
  const drift = new Set<Drift>();
  if (routine === "gone") drift.add("routine-gone");
  else if (routine !== "unknown") {
    for (const { field } of differences(routine, body, { clearConnectors })) drift.add(BY_FIELD[field]);
  }
  if (isReleased(entry)) drift.add("entry-released");
  if (!entry.listed) drift.add("row-missing");
  if (claimed && !isClaim(claimed.role)) drift.add("claim-missing");
  return [...drift];
}
