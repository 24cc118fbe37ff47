// Removes what no run needs any more.
import { existsSync } from "node:fs";
import { DAY } from "../../core/time.ts";
import { removeAll } from "../../work/remove.ts";
import { type Booking, isPending, slotOf } from "./booking.ts";
import { namesIn, runFolder, stateFolder } from "./folders.ts";
import { isAlive } from "./locks.ts";
import { spareClone } from "./source.ts";
import { readBookings, removeBooking } from "./store.ts";

const KEEP = 30 * DAY;

function remove(path: string): void {
  try {
    removeAll(path);
  } catch {
    // It is tried again after the next run.
  }
}

/** Work that could not be pushed stays until a person removes it. */
const keepsClone = ({ kept }: Booking): boolean => kept !== undefined && existsSync(kept);

export function prune(now: number): void {
  for (const booking of readBookings().bookings) {
    if (isPending(booking) || keepsClone(booking)) continue;
    remove(spareClone(booking.id));
    if (now - slotOf(booking) < KEEP) continue;
    remove(runFolder(booking.id));
    removeBooking(booking.id);
  }
  // Each is named after the apply that made it, and is left only where that was killed.
  for (const name of namesIn(stateFolder("rehearsals"))) if (!isAlive(name)) remove(stateFolder("rehearsals", name));
}
