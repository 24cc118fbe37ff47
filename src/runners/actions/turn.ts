// When a booking may start. Ticks come late, twice or never, so this goes by the ledger and the time alone.
import { HOUR, MINUTE } from "../../core/time.ts";
import { SPACING } from "../../model/slots.ts";
import { latestStart, slotOf } from "../local/booking.ts";
import { isOnDemand } from "../local/rules.ts";
import { countedStart } from "../local/turn.ts";
import { type ActionsBooking, isPending } from "./booking.ts";

/** `afk run` dispatches its own job. A tick steps in only where that has not come by then. */
const DISPATCH_ARRIVES = 10 * MINUTE;
/** Stands in for the window of `afk run`, so that switching the workflow on does not start last week's run. */
const ON_DEMAND_LASTS = 12 * HOUR;

/** A tick starts a run up to this early. Waiting half an hour for the next would add up, and cost a night its last slot. */
const EARLY = 15 * MINUTE;

/** After so many jobs that died, a run is given up. */
export const MOST_JOBS = 3;

type ActionsTurn =
  | { kind: "go" }
  | { kind: "slot" | "spacing"; until: number }
  /** It is stacked on this PRD, whose run is not over. */
  | { kind: "beneath"; prd: string };

export const isTooLate = (booking: ActionsBooking, now: number): boolean =>
  now > (isOnDemand(booking.request) ? slotOf(booking) + ON_DEMAND_LASTS : latestStart(booking));

/** A run that was missed started no agent, so the next need not keep away from it. */
function lastStart(bookings: ActionsBooking[]): number {
  const started = bookings.filter(({ request, entry }) => !isOnDemand(request) && !entry.missed);
  return Math.max(...started.flatMap((each) => (each.jobs[0] ? countedStart(each.jobs[0].at, slotOf(each)) : [])));
}

/** For a booking that is armed, as a scheduled tick sees it. */
export function turnOf(booking: ActionsBooking, bookings: ActionsBooking[], now: number): ActionsTurn {
  const isBooked = !isOnDemand(booking.request);
  const due = slotOf(booking) + (isBooked ? 0 : DISPATCH_ARRIVES);
  if (now < due) return { kind: "slot", until: due };
  const beneath = bookings.find((other) => other.entry.id === booking.entry.assignment?.after && isPending(other));
  if (beneath) return { kind: "beneath", prd: beneath.entry.id };
  const spaced = lastStart(bookings) + SPACING;
  return isBooked && now < spaced - EARLY ? { kind: "spacing", until: spaced } : { kind: "go" };
}

/** For one that is too late. It goes into the ledger. */
export function whyMissed(booking: ActionsBooking, bookings: ActionsBooking[]): string {
  if (isOnDemand(booking.request)) return "GitHub did not start its job";
  const turn = turnOf(booking, bookings, latestStart(booking));
  if (turn.kind === "beneath") return `it builds on ${turn.prd}, whose run was not over in time`;
  return turn.kind === "spacing"
    ? "earlier runs started late, which left no room in its window"
    : "GitHub ran no tick of the workflow while it was due";
}
