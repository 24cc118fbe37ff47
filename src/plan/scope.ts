// Which bookings a selection file speaks for.

import { type Booking, bookingsOf, holdOn } from "./bookings.ts";
import { wasNeverArmed } from "./cancels.ts";
import type { NightContext } from "./job.ts";

export interface SelectionScope {
  /** By PRD: the bookings of the file's nights, and the user's later ones that it lists or that are on hold. */
  bookings: Map<string, Booking>;
  /** The user's PRDs that a person has put on hold since they were booked, each with its state. */
  held: Map<string, string>;
  /** The user's bookings of later nights that the file leaves as they are. */
  later: Booking[];
}

/** A run that `afk run` started leaves its PRD free to be booked, unless the PRD has had a slot in these nights. */
function leavesPrdFree({ standing, entry }: Booking, nights: string[], { existing, queue }: NightContext): boolean {
  if (standing !== "on-demand" || !queue.get(entry.id)?.queueable) return false;
  // Its cancel was cut off. Once that is finished the PRD is free, and one apply must be enough.
  if (wasNeverArmed(entry, existing)) return true;
  return !existing.past.some((run) => run.id === entry.id && nights.includes(run.night) && !run.assignment?.onDemand);
}

export function scopeOf(listed: string[], context: NightContext): SelectionScope {
  const { existing, now } = context;
  const nights = context.windows.map(({ night }) => night);
  const laterNights = existing.entries
    .map(({ night }) => night)
    .filter((night) => nights.every((each) => each < night));
  const within = bookingsOf(existing, nights, now);
  const bookings = new Map([...within].filter(([, booking]) => !leavesPrdFree(booking, nights, context)));

  // With fewer nights than before, a listed PRD of a night that was dropped moves up or becomes overflow.
  const later: Booking[] = [];
  for (const [prd, booking] of bookingsOf(existing, laterNights, now)) {
    if (booking.standing !== "own") continue;
    if (listed.includes(prd) || holdOn(prd, existing)) bookings.set(prd, booking);
    else later.push(booking);
  }

  const held = new Map<string, string>();
  for (const { id, night, mine } of existing.entries) {
    const isOwn =
      mine && [...nights, ...laterNights].includes(night) && (bookings.get(id)?.standing ?? "own") === "own";
    const state = isOwn && holdOn(id, existing);
    if (state) held.set(id, state);
  }
  return { bookings, held, later };
}
