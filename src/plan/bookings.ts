import { MINUTE } from "../core/time.ts";
import type { Entry } from "../model/entry.ts";
import { LEAD } from "../model/slots.ts";
import type { Trigger } from "../runners/runner.ts";
import type { Existing } from "./existing.ts";

/** The least notice with which a trigger can still be armed. */
export const LAST_CALL = 2 * MINUTE;

/** `unknown` where its runner was not asked. */
type Seen = Trigger | "gone" | "unknown";

/** A booking that the selection file can still move or cancel. */
export interface OwnBooking {
  standing: "own";
  entry: Entry;
  slot: number;
  trigger: string;
  seen: Seen;
}

/** `on-demand` is a run that `afk run` started. */
export type Booking = OwnBooking | { standing: "frozen" | "teammate" | "on-demand"; entry: Entry; slot?: number };

export function seenIn({ account }: Existing, trigger: string | undefined): Seen {
  if (trigger && account.gone.includes(trigger)) return "gone";
  return account.triggers.find(({ id }) => id === trigger) ?? "unknown";
}

export const hasFired = (seen: Seen): boolean => typeof seen === "object" && seen.firedAt !== undefined;

/** It is known to be switched off, and has never fired. */
export const isIdle = (seen: Seen): boolean => typeof seen === "object" && !seen.enabled && !hasFired(seen);

export const isUnattended = (seen: Seen): boolean => typeof seen === "object" && seen.unattended === true;

/** When the trigger is due, where it is armed. A routine that has fired shows a next time that means nothing. */
export function armedAt(seen: Seen): number | undefined {
  return typeof seen === "object" && seen.enabled ? (seen.runOnceAt ?? seen.nextRunAt) : undefined;
}

/** No worker has touched it, and it holds no claim. */
export const isReleased = ({ phase, reconciled }: Entry): boolean =>
  phase === "released" || (phase === "scheduled" && reconciled);

/** The state in which a person has put a PRD to keep it from running, where they have. */
export function holdOn(id: string, { prds, isCurrent }: Existing): string | undefined {
  const parent = prds.find((prd) => prd.id === id);
  if (!parent) return isCurrent ? "closed" : undefined;
  // A status that afk does not know was also set by a person, so it counts as a hold.
  return parent.hold ?? ((parent.role === "other" && parent.state) || undefined);
}

function bookingOf(entry: Entry, existing: Existing, now: number): Booking | undefined {
  const { slot, trigger } = entry;
  if (entry.assignment?.onDemand) return isReleased(entry) ? undefined : { standing: "on-demand", entry, slot };
  const seen = seenIn(existing, trigger);
  const own =
    entry.mine && slot !== undefined && trigger
      ? ({ standing: "own", entry, slot, trigger, seen } as const)
      : undefined;

  if (isReleased(entry)) {
    // A PRD whose run was missed or reconciled during its night gets no second slot in that night.
    const isOver = entry.reconciled && entry.listed && (slot ?? now) < now && armedAt(seen) === undefined;
    if (isOver || (entry.missed && entry.listed)) return { standing: "frozen", entry, slot };
    // afk's own cancels drop the row. With the row still there, someone released a booking that is about to run.
    const stillArmed = seen === "unknown" || armedAt(seen) !== undefined;
    return own && entry.listed && stillArmed && own.slot - now > LAST_CALL ? own : undefined;
  }
  if (entry.phase === "broken" && entry.reconciled) return undefined;
  if (entry.phase === "scheduled" && !entry.mine) return { standing: "teammate", entry, slot };
  if (!own || entry.phase !== "scheduled" || hasFired(seen)) return { standing: "frozen", entry, slot };

  // A booking close to its slot is frozen only if its trigger will start. Otherwise the plan must still repair it.
  const willStart = seen === "unknown" || armedAt(seen) === own.slot;
  const isFrozen = own.slot - now < LEAD && willStart && holdOn(entry.id, existing) === undefined;
  return isFrozen ? { standing: "frozen", entry, slot } : own;
}

/** The bookings of these nights by PRD, and how far afk may touch each. Of a PRD's several, the latest counts. */
export function bookingsOf(existing: Existing, nights: string[], now: number): Map<string, Booking> {
  // The first nights of a week's plan are no longer live by its last, and their runs must not be booked again.
  const older = existing.past.filter(({ earlier }) => !earlier);
  const entries = [...older, ...existing.entries].filter(({ night }) => nights.includes(night));
  return new Map(
    entries.flatMap((entry) => bookingOf(entry, existing, now) ?? []).map((booking) => [booking.entry.id, booking]),
  );
}

/** The entries whose triggers planning must see, even where a runner's list leaves them out. */
export function entriesToCheck({ entries }: Existing, now: number, firstNight = ""): Entry[] {
  return entries.filter((entry) => {
    if (isReleased(entry)) return entry.mine && entry.listed && (entry.slot ?? 0) > now;
    return entry.phase === "scheduled" && entry.night >= firstNight;
  });
}

/** A booking is the user's where the ledger says so, and also where they hold or made its trigger. */
export function owning(entries: Entry[], triggers: string[]): Entry[] {
  const own = new Set<string | undefined>(triggers);
  return entries.map((entry) => (!entry.mine && own.has(entry.trigger) ? { ...entry, mine: true } : entry));
}
