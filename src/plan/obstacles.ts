import { MINUTE } from "../core/time.ts";
import type { Entry } from "../model/entry.ts";
import { sameRepo } from "../model/job.ts";
import { SPACING } from "../model/slots.ts";
import { type Booking, isReleased } from "./bookings.ts";
import type { Existing } from "./existing.ts";
import { startsWithoutEntry, unrecordedIn } from "./unrecorded.ts";

/** How late a worker may start without unsettling a night that is booked. */
const LATE_START = 20 * MINUTE;

/** Plans are committed, so they name neither the account's other repos nor their PRDs. */
const OTHER_REPO = { prd: "-", title: "another repo" };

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

/** Whether the entry keeps other bookings two hours away. A cancel holds its slot until the trigger is known to be off. */
export const holdsSlot = (entry: Entry): boolean =>
  !entry.assignment?.onDemand && (!entry.reconciled || !(isReleased(entry) || entry.phase === "broken"));

/** `leaving` has the triggers that this plan disarms. */
export function obstaclesOf(
  existing: Existing,
  bookings: Map<string, Booking>,
  leaving: Set<string | undefined>,
  repoUrl: string,
): Obstacle[] {
  const tonight = new Map([...bookings.values()].map((booking) => [booking.entry, booking]));
  const fixed = existing.entries.filter(
    (entry) =>
      (holdsSlot(entry) || tonight.has(entry)) &&
      !entry.assignment?.onDemand &&
      tonight.get(entry)?.standing !== "own" &&
      !(entry.trigger && leaving.has(entry.trigger)),
  );
  const obstacles = fixed.flatMap((entry): Obstacle | [] =>
    entry.slot === undefined
      ? []
      : { prd: entry.id, title: entry.title, at: entry.slot, clearance: SPACING, elsewhere: !tonight.has(entry) },
  );

  const harmless = unrecordedIn(existing, repoUrl).filter((unrecorded) => !startsWithoutEntry(unrecorded));
  for (const trigger of existing.account.triggers.filter((each) => !harmless.includes(each))) {
    const { id, prd, enabled, firedAt } = trigger;
    const at = enabled ? trigger.nextRunAt : firedAt;
    if (prd === undefined || at === undefined || trigger.onDemand || (enabled && leaving.has(id))) continue;
    if (bookings.get(prd)?.standing === "own" && bookings.get(prd)?.entry.trigger === id) continue;
    const slot = fixed.find((entry) => entry.trigger === id)?.slot;
    if (slot !== undefined && Math.abs(slot - at) <= LATE_START) continue;
    const isAhead = enabled && (slot === undefined || firedAt === undefined);
    const name = sameRepo(trigger.repoUrl, repoUrl) ? { prd, title: "another worker of this repo" } : OTHER_REPO;
    obstacles.push({ ...name, at, clearance: isAhead ? SPACING - LATE_START : 0, elsewhere: true });
  }
  return obstacles;
}
