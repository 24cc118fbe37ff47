// Whose turn it is on this machine. One run goes at a time, and booked runs start in order, two hours apart.
import { MINUTE } from "../../core/time.ts";
import { sameRepo } from "../../model/job.ts";
import { SPACING } from "../../model/slots.ts";
import { type LocalBooking, latestStart, slotOf } from "./booking.ts";
import { isOnDemand } from "./rules.ts";

export interface Machine {
  now: number;
  /** Those of every repo. */
  bookings: LocalBooking[];
  /** Whether a living process has the booking. */
  isHeld(booking: LocalBooking): boolean;
  /** Whether the repo has an `afk work`. */
  isWatched(repoUrl: string): boolean;
}

export type BookingTurn =
  | { kind: "go" }
  | { kind: "too-late" }
  | { kind: "slot" | "spacing"; until: number }
  | { kind: "busy" | "behind"; other: LocalBooking };

/** A start this soon after its slot counts as at the slot, or each run would push the next a little later. */
const ON_TIME = 2 * MINUTE;

/** The time from which the next run keeps two hours away. */
export const countedStart = (startedAt: number, slot: number): number =>
  startedAt - slot <= ON_TIME ? slot : startedAt;

export const bySlot = (a: LocalBooking, b: LocalBooking): number => slotOf(a) - slotOf(b) || (a.id < b.id ? -1 : 1);

function lastStart({ bookings, now }: Machine): number {
  const starts = bookings.flatMap((booking) => {
    const { startedAt, request } = booking;
    // A start in the future comes from a clock that has since been set back.
    if (startedAt === undefined || startedAt > now + SPACING || isOnDemand(request)) return [];
    return countedStart(startedAt, slotOf(booking));
  });
  return Math.max(...starts);
}

/** An earlier booking of another repo goes first only while that repo's `afk work` is running and can start it. */
function goesFirst(other: LocalBooking, booking: LocalBooking, { now, isWatched }: Machine): boolean {
  const { repoUrl } = other.request;
  if (other.state !== "armed" || isOnDemand(other.request) || bySlot(other, booking) >= 0) return false;
  if (now > latestStart(other)) return false;
  return sameRepo(repoUrl, booking.request.repoUrl) || (!other.trouble && isWatched(repoUrl));
}

/** The earliest slot of a booking that a living process would start, once the machine is free. */
export function nextSlot({ bookings, now, isHeld, isWatched }: Machine): number | undefined {
  const isLive = (booking: LocalBooking) => isHeld(booking) || isWatched(booking.request.repoUrl);
  const [next] = bookings
    .filter((each) => each.state === "armed" && now <= latestStart(each) && isLive(each))
    .sort(bySlot);
  return next && slotOf(next);
}

/** For a booking that is armed, or whose run was interrupted. */
export function turnOf(booking: LocalBooking, machine: Machine): BookingTurn {
  const { now } = machine;
  const others = machine.bookings.filter(({ id }) => id !== booking.id);
  const keepsTime = booking.state === "armed" && !isOnDemand(booking.request);
  if (keepsTime) {
    if (now < slotOf(booking)) return { kind: "slot", until: slotOf(booking) };
    const earliest = Math.max(now, lastStart(machine) + SPACING);
    if (earliest > latestStart(booking)) return { kind: "too-late" };
    if (earliest > now) return { kind: "spacing", until: earliest };
  }
  // A run that was told to stop starts no agent, so it need not wait for the one that is running.
  const running = !booking.stop && others.find((other) => other.state === "started" && machine.isHeld(other));
  if (running) return { kind: "busy", other: running };
  const earlier = keepsTime && others.find((other) => goesFirst(other, booking, machine));
  return earlier ? { kind: "behind", other: earlier } : { kind: "go" };
}
