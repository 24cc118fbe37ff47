// What the rest of afk is told of a booking.

import { isAlive } from "../../core/lock.ts";
import { sentence, shellWord } from "../../core/text.ts";
import { localTime } from "../../core/zone.ts";
import type { RunReport } from "../runner.ts";
import { isPending, type LocalBooking, slotOf } from "./booking.ts";
import { isOnDemand, type LocalTrigger } from "./rules.ts";
import { asTrigger } from "./trigger.ts";
import { isWatched } from "./watcher.ts";

const GO_ON = "`afk work` or `afk apply`";

const isUnattended = (booking: LocalBooking): boolean =>
  isPending(booking) && !isAlive(booking.holder) && !isWatched(booking.request.repoUrl);

export const triggerOf = (booking: LocalBooking): LocalTrigger =>
  asTrigger(booking, {
    enabled: booking.state === "armed",
    firedAt: booking.startedAt,
    refused: booking.state === "overdue" || booking.state === "missed",
    unattended: isUnattended(booking),
  });

function armed(booking: LocalBooking, now: number): RunReport {
  if (isUnattended(booking)) {
    return { state: "dead", reason: `afk work is not running, so nothing will start it. ${GO_ON} starts that again.` };
  }
  if (now < slotOf(booking)) return { state: "armed" };
  const reason = booking.trouble
    ? `It cannot start yet, and afk keeps trying. ${sentence(booking.trouble)}`
    : "It waits for its turn: runs go one at a time, and booked ones start two hours apart.";
  return { state: "armed", reason };
}

function started(booking: LocalBooking, now: number): RunReport {
  const { holder, pause, trouble, request } = booking;
  if (isAlive(holder)) {
    if (trouble) return { state: "paused", reason: `It cannot go on, and afk keeps trying. ${sentence(trouble)}` };
    if (!pause) return { state: "running" };
    const until = localTime(pause.until, request.timezone);
    const reasons = {
      limit: `It waits until ${until} for the usage limit to reset.`,
      outage: `The model's service is down or out of reach. It tries again at ${until}.`,
      ci: `Its PR is open. It waits for CI and the review bots, until ${until} at most.`,
    };
    return { state: "paused", reason: reasons[pause.kind] };
  }
  const command = isOnDemand(request) ? `\`afk run ${shellWord(request.prd)}\`` : GO_ON;
  const hasClosed = request.closes !== undefined && now >= Date.parse(request.closes);
  const next = hasClosed ? "delivers the finished slices" : "goes on from the last finished slice";
  const why = trouble ? sentence(trouble) : "Its process has died.";
  return { state: "dead", reason: `${why} ${isUnattended(booking) ? command : "afk work"} ${next}.` };
}

export function reportOf(booking: LocalBooking | undefined, now: number): RunReport {
  if (!booking) return { state: "gone", reason: "This machine has no such booking." };
  const { state, summary = "", kept } = booking;
  if (state === "off") return { state };
  if (state === "armed") return armed(booking, now);
  if (state === "started") return started(booking, now);
  const where = kept ? ` Its work is kept in ${kept}.` : "";
  return { state: "ended", reason: sentence(summary) + where };
}
