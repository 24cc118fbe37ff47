import { isAlive, thisProcess } from "../../core/lock.ts";
import { sentence } from "../../core/text.ts";
import { inZone } from "../../core/zone.ts";
import { sameRepo } from "../../model/job.ts";
import type { LocalBooking } from "./booking.ts";
import { readBookings } from "./store.ts";
import type { BookingTurn, Machine } from "./turn.ts";
import { isWatched } from "./watcher.ts";

/** Whether no other living process has the booking. */
export const isFree = ({ holder }: LocalBooking): boolean => holder === thisProcess() || !isAlive(holder);

export const machineAt = (now: number, bookings = readBookings().bookings): Machine => ({
  now,
  bookings,
  isHeld: ({ holder }) => isAlive(holder),
  isWatched,
});

/** Why it does not start now, as a sentence. It names no other repo. */
export function whyWaiting({ request }: LocalBooking, turn: BookingTurn): string | undefined {
  if ("until" in turn) {
    const time = inZone(turn.until, request.timezone).toFormat("ccc HH:mm");
    return sentence(`It starts ${time}${turn.kind === "spacing" ? ", two hours after the last run did" : ""}`);
  }
  if (!("other" in turn)) return undefined;
  const { repoUrl, prd } = turn.other.request;
  const other = sameRepo(repoUrl, request.repoUrl) ? `the run of ${prd}` : "a run of another repo";
  return `It waits for ${other}, since this machine does one at a time.`;
}
