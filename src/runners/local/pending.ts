// What `afk work` has to do next for its repo.
import { DAY } from "../../core/time.ts";
import { localTime } from "../../core/zone.ts";
import { sameRepo } from "../../model/job.ts";
import { isOver, isPending, type LocalBooking, latestStart, slotOf } from "./booking.ts";
import { isOnDemand } from "./rules.ts";
import { bySlot, type Machine } from "./turn.ts";

/** The booked runs that share its repo and night, in order. */
export const nightOf = ({ request: { repoUrl, night } }: LocalBooking, bookings: LocalBooking[]): LocalBooking[] =>
  bookings
    .filter(({ state, request }) => state !== "off" && !isOnDemand(request) && request.night === night)
    .filter(({ request }) => sameRepo(request.repoUrl, repoUrl))
    .sort(bySlot);

/** Whether this booking's night still has to be checked together and summed up. Its last booking records that. */
export function awaitsSummary(booking: LocalBooking, { bookings, now }: Pick<Machine, "bookings" | "now">): boolean {
  if (!isOver(booking) || booking.summedUp) return false;
  if (now > latestStart(booking) + DAY) return false;
  const night = nightOf(booking, bookings);
  return night.every(isOver) && night.at(-1)?.id === booking.id;
}

/** The repo's bookings that still need `afk work`, with interrupted runs first. A living `afk run` needs none. */
export function pendingFor(repoUrl: string, machine: Machine): LocalBooking[] {
  const rank = ({ state }: LocalBooking) => (state === "started" ? 0 : 1);
  return machine.bookings
    .filter((booking) => isPending(booking) || awaitsSummary(booking, machine))
    .filter(({ request }) => sameRepo(request.repoUrl, repoUrl))
    .filter((booking) => !(isOnDemand(booking.request) && machine.isHeld(booking)))
    .sort((a, b) => rank(a) - rank(b) || bySlot(a, b));
}

/** What `afk work` has seen of the time. */
export interface Presence {
  since: number;
  /** Each span that the clock skipped. */
  sleeps: { from: number; to: number }[];
}

/** Goes into the ledger, so it names no other repo. */
export function whyMissed(booking: LocalBooking, { since, sleeps }: Presence): string {
  const { trouble, request } = booking;
  if (isOnDemand(request)) return "afk run ended before the run could start";
  const latest = latestStart(booking);
  const time = (ms: number) => localTime(ms, request.timezone);
  const sleep = sleeps.findLast(({ from, to }) => from < latest && to > slotOf(booking));
  if (trouble && !(sleep && sleep.to > latest)) return `it could not start in its window: ${trouble}`;
  if (sleep) return `the machine slept from ${time(sleep.from)} to ${time(sleep.to)}`;
  if (since > slotOf(booking)) return `the machine was off or afk work was not running, until ${time(since)}`;
  return "earlier runs on this machine started late or ran long, which left no room in its window";
}
