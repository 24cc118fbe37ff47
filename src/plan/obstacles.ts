import type { Entry } from "../model/entry.ts";
import { SPACING } from "../model/slots.ts";
import { START_DELAY } from "../runners/routines/compare.ts";
import { workerPrd } from "../runners/routines/request.ts";
import { type Booking, isReleased } from "./bookings.ts";
import type { Existing } from "./existing.ts";

/** A worker's start that tonight's plan cannot move. */
export interface Obstacle {
  prd: string;
  title: string;
  at: number;
  /** A booking that exists already gives way only where it is closer than this. */
  clearance: number;
  /** Whether it is outside this night's ledger. */
  elsewhere: boolean;
}

/** Whether the entry keeps other bookings two hours away. A cancel holds its slot until the routine is known to be off. */
export const holdsSlot = (entry: Entry): boolean =>
  !entry.reconciled || !(isReleased(entry) || entry.phase === "broken");

/** `leaving` has the triggers that this plan disarms. */
export function obstaclesOf(
  existing: Existing,
  bookings: Map<string, Booking>,
  leaving: Set<string | undefined>,
): Obstacle[] {
  const tonight = new Map([...bookings.values()].map((booking) => [booking.entry, booking]));
  const fixed = existing.entries.filter(
    (entry) =>
      (holdsSlot(entry) || tonight.has(entry)) &&
      tonight.get(entry)?.standing !== "own" &&
      !(entry.trigger && leaving.has(entry.trigger)),
  );
  const obstacles = fixed.flatMap((entry): Obstacle | [] =>
    entry.slot === undefined
      ? []
      : { prd: entry.id, title: entry.title, at: entry.slot, clearance: SPACING, elsewhere: !tonight.has(entry) },
  );

  for (const routine of existing.account?.routines ?? []) {
    const prd = workerPrd(routine.name);
    const at = routine.enabled ? routine.nextRunAt : routine.firedAt;
    if (prd === undefined || at === undefined || (routine.enabled && leaving.has(routine.id))) continue;
    if (bookings.get(prd)?.standing === "own" && bookings.get(prd)?.entry.trigger === routine.id) continue;
    const slot = fixed.find(({ trigger }) => trigger === routine.id)?.slot;
    if (slot !== undefined && Math.abs(slot - at) <= START_DELAY) continue;
    // Workers start a little late, and that must not unsettle a night that is booked.
    const isAhead = routine.enabled && (slot === undefined || routine.firedAt === undefined);
    const clearance = isAhead ? SPACING - START_DELAY : 0;
    const title = routine.repoUrl?.replace("https://github.com/", "") ?? "another repo";
    obstacles.push({ prd, title, at, clearance, elsewhere: true });
  }
  return obstacles;
}
