// Tells `notify` how a run ended, and how the night did.
import { joined } from "../../core/text.ts";
import type { LocalRequest } from "../../generated/schemas.ts";
import type { LocalBooking } from "./booking.ts";
import { notify } from "./notify.ts";
import { awaitsSummary, nightOf } from "./pending.ts";
import { changeBooking, readBookings } from "./store.ts";

/** What the check at the end of a night found. `failing` are the PRDs whose PR did not pass it. */
export interface NightCheck {
  line: string;
  failing?: string[];
}

/** What the summary of a night needs to know of a run. */
export type NightRun = Pick<LocalBooking, "request" | "state" | "complete" | "asks" | "doubts">;

/** Gives a line to the request's `notify`, if it has one, in the clone at `root`. A failure goes to `say`. */
export async function announce(request: LocalRequest, line: string, root: string, say: (line: string) => void) {
  const repo = request.repoUrl.split("/").slice(-2).join("/");
  const failure = request.settings.notify && (await notify(request.settings.notify, `${repo}: ${line}`, root));
  if (failure) say(failure);
}

/** One line, such as "the night of 2027-01-14 is over. Ready for review: 012, 021. Missed: 028." */
export function nightSummary(night: string, runs: NightRun[], together?: NightCheck): string {
  function groupOf({ state, complete, asks, doubts, request }: NightRun): string | undefined {
    if (state !== "ended") return state === "missed" ? "Missed" : undefined;
    if (doubts?.length && !asks) return "In doubt";
    return complete && !together?.failing?.includes(request.prd) ? "Ready for review" : "Needs you";
  }
  const parts = ["Ready for review", "In doubt", "Needs you", "Missed"].flatMap((label) => {
    const ids = runs.filter((run) => groupOf(run) === label).map(({ request }) => request.prd);
    return ids.length > 0 ? `${label}: ${ids.join(", ")}.` : [];
  });
  return joined(" ", [`the night of ${night} is over.`, ...parts, together?.line]);
}

/**
 * Does nothing unless the booking's night is over, and has not been summed up. `checkTogether` gives a line on the open
 * PRs. The night counts as summed up only after it, so a check that a restart cuts off is made again.
 */
export async function announceNight(
  booking: LocalBooking,
  now: number,
  say: (line: string) => void,
  checkTogether: (last: LocalBooking) => Promise<NightCheck | undefined>,
): Promise<void> {
  const awaits = (last: LocalBooking) => awaitsSummary(last, { bookings: readBookings().bookings, now });
  const night = nightOf(booking, readBookings().bookings);
  const last = night.at(-1);
  if (!last || !awaits(last)) return;
  const together = night.some(({ state }) => state === "ended") ? await checkTogether(last) : undefined;
  if (together) say(together.line);
  let isDue = false;
  await changeBooking(last.id, (fresh) => {
    isDue = awaits(fresh);
    return isDue ? { summedUp: true } : undefined;
  });
  if (isDue) await announce(last.request, nightSummary(last.request.night, night, together), last.source.root, say);
}
