// Removes what no run needs any more.

import { existsSync } from "node:fs";
import { namesIn } from "../../core/folders.ts";
import { isAlive } from "../../core/lock.ts";
import { quietly } from "../../core/quietly.ts";
import { DAY } from "../../core/time.ts";
import { removeAll } from "../../run/remove.ts";
import { isPending, type LocalBooking, slotOf } from "./booking.ts";
import { runFolder, stateFolder } from "./folders.ts";
import { awaitsSummary } from "./pending.ts";
import { spareClone } from "./source.ts";
import { bookingFile, readBookings } from "./store.ts";

const KEEP = 30 * DAY;

/** Work that could not be pushed stays until a person removes it. */
const keepsClone = ({ kept }: LocalBooking): boolean => kept !== undefined && existsSync(kept);

function leftovers(now: number): string[] {
  const { bookings } = readBookings();
  const isNeeded = (booking: LocalBooking) => isPending(booking) || awaitsSummary(booking, { bookings, now });
  const finished = bookings.filter((booking) => !isNeeded(booking) && !keepsClone(booking));
  const old = finished.filter((booking) => now - slotOf(booking) >= KEEP);
  const within = (folder: string, isLeftOver: (name: string) => boolean) =>
    namesIn(stateFolder(folder)).flatMap((name) => (isLeftOver(name) ? stateFolder(folder, name) : []));
  return [
    ...finished.map(({ id }) => spareClone(id)),
    ...old.flatMap(({ id }) => [runFolder(id), bookingFile(id)]),
    // Each is named after the apply that made it, and is left only where that was killed.
    ...within("rehearsals", (name) => !isAlive(name)),
    ...within("work", (name) => now - Date.parse(name.slice(0, 10)) >= KEEP),
  ];
}

/** What cannot be removed is tried again after the next run. */
export function prune(now: number): void {
  for (const path of leftovers(now)) quietly(() => removeAll(path));
}
