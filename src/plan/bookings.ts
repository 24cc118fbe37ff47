import { MINUTE } from "../core/time.ts";
import type { Entry } from "../model/entry.ts";
import { LEAD } from "../model/slots.ts";
import type { Routine } from "../runners/routines/routines.ts";
import type { Existing } from "./existing.ts";

/** The least notice with which a routine can still be armed. */
export const LAST_CALL = 2 * MINUTE;

export interface OwnBooking {
  standing: "own";
  entry: Entry;
  slot: number;
  trigger: string;
  /** `unknown` where the service was not asked. */
  routine: Routine | "gone" | "unknown";
}

export type Booking = OwnBooking | { standing: "frozen" | "teammate"; entry: Entry; slot?: number };

export function routineOf({ account }: Existing, trigger: string | undefined): OwnBooking["routine"] {
  if (trigger && account?.gone.includes(trigger)) return "gone";
  return account?.routines.find(({ id }) => id === trigger) ?? "unknown";
}

export const hasFired = (routine: OwnBooking["routine"]): boolean =>
  typeof routine === "object" && routine.firedAt !== undefined;

/** When the routine is due, where it is armed. A fired one-off shows a next time that means nothing. */
export function armedAt(routine: OwnBooking["routine"]): number | undefined {
  return typeof routine === "object" && routine.enabled ? (routine.runOnceAt ?? routine.nextRunAt) : undefined;
}

/** No worker has touched it, and it holds no claim. */
export const isReleased = ({ phase, reconciled }: Entry): boolean =>
  phase === "released" || (phase === "scheduled" && reconciled);

function bookingOf(entry: Entry, existing: Existing, now: number): Booking | undefined {
  const { slot, trigger } = entry;
  const routine = routineOf(existing, trigger);
  const own =
    entry.mine && slot !== undefined && trigger
      ? ({ standing: "own", entry, slot, trigger, routine } as const)
      : undefined;

  if (isReleased(entry)) {
    // A run that was reconciled during its night has had its turn, whatever came of it.
    const isOver = entry.reconciled && entry.listed && (slot ?? now) < now && armedAt(routine) === undefined;
    if (isOver) return { standing: "frozen", entry, slot };
    // afk's own cancels drop the row. With the row still there, someone released a booking that is about to run.
    const stillArmed = routine === "unknown" || armedAt(routine) !== undefined;
    return own && entry.listed && stillArmed && own.slot - now > LAST_CALL ? own : undefined;
  }
  if (entry.phase === "broken" && entry.reconciled) return undefined;
  if (entry.phase === "scheduled" && !entry.mine) return { standing: "teammate", entry, slot };
  if (!own || entry.phase !== "scheduled" || hasFired(routine)) return { standing: "frozen", entry, slot };

  // A booking whose routine will never start is not frozen by its slot: that would cost the night in silence.
  const willStart = routine === "unknown" || armedAt(routine) === own.slot;
  return own.slot - now < LEAD && willStart ? { standing: "frozen", entry, slot } : own;
}

/** The night's bookings by PRD, and how far afk may touch each. */
export function bookingsOf(existing: Existing, night: string, now: number): Map<string, Booking> {
  const tonight = existing.entries.filter((entry) => entry.night === night);
  return new Map(
    tonight.flatMap((entry) => bookingOf(entry, existing, now) ?? []).map((booking) => [booking.entry.id, booking]),
  );
}

/** The routines that planning must see even where the service's list leaves them out. */
export function triggersToCheck(existing: Existing, night: string | undefined, now: number): string[] {
  const matters = (entry: Entry) =>
    isReleased(entry)
      ? entry.listed && (entry.slot ?? 0) > now
      : entry.phase === "scheduled" && (night === undefined || entry.night === night);
  return existing.entries.flatMap((entry) => (entry.mine && entry.trigger && matters(entry) ? entry.trigger : []));
}
