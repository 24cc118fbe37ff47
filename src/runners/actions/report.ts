// What the rest of afk is told of a booking on Actions.

import { localTime } from "../../core/zone.ts";
import type { LocalTrigger } from "../local/rules.ts";
import { asTrigger } from "../local/trigger.ts";
import type { RunReport } from "../runner.ts";
import { type ActionsBooking, isOver, isPending } from "./booking.ts";
import { jobUrl } from "./rules.ts";
import { type Death, howItDied, whyGivenUp } from "./tick.ts";
import { isTooLate, turnOf } from "./turn.ts";

/** `willTick` is false where the workflow is off, or origin lacks the build that it pins. */
export const triggerOf = (booking: ActionsBooking, willTick = true): LocalTrigger =>
  asTrigger(booking, {
    enabled: booking.armed && !isOver(booking),
    firedAt: booking.jobs[0]?.at,
    refused: booking.entry.missed !== undefined,
    unattended: !willTick && isPending(booking),
  });

interface SeenOnGitHub {
  now: number;
  bookings: ActionsBooking[];
  willTick: boolean;
  /** The workflow run that has the booking, or that was dispatched for it. */
  run?: number;
  death?: Death;
}

const NO_TICKS: RunReport = {
  state: "dead",
  unattended: true,
  reason: "The workflow is switched off or lacks its build, so no job will come. `afk apply` mends that.",
};

function waiting(booking: ActionsBooking, { now, bookings, run, death }: SeenOnGitHub): RunReport {
  if (isTooLate(booking, now)) return { state: "ended", reason: "No tick of the workflow started it in time." };
  const because = (reason: string): RunReport => ({ state: "armed", reason });
  if (death) return because(`Its job ${howItDied(death)}. A later tick starts it.`);
  if (run) return because("Its job is about to start.");
  const turn = turnOf(booking, bookings, now);
  if (turn.kind === "beneath") return because(`It waits for the run of ${turn.prd}, which it builds on.`);
  if (turn.kind === "go") return because("It waits for the workflow's next tick, which GitHub may delay.");
  const time = localTime(turn.until, booking.request.timezone);
  return turn.kind === "slot"
    ? { state: "armed" }
    : because(`It starts around ${time}, two hours from the last start.`);
}

function stateOf(booking: ActionsBooking, observed: SeenOnGitHub): RunReport {
  const { now, willTick, death } = observed;
  const { entry, jobs } = booking;
  if (isOver(booking)) return { state: "ended", reason: entry.missed };
  if (!isPending(booking)) return { state: jobs.length > 0 ? "ended" : "off" };
  if (jobs.length === 0) return willTick ? waiting(booking, observed) : NO_TICKS;
  if (!death) return { state: "running" };
  const verdict = whyGivenUp(booking, death, now);
  if (verdict) return { state: "ended", reason: verdict.reason };
  const until = jobs.at(-1)?.pausedUntil;
  const reason = until
    ? `It waits until ${localTime(until, booking.request.timezone)} for the usage limit to reset. A tick then goes on.`
    : `Its job ${howItDied(death)}. The next tick goes on from the last pushed slice.`;
  return willTick ? { state: "paused", reason } : NO_TICKS;
}

export function reportOf(booking: ActionsBooking, observed: SeenOnGitHub): RunReport {
  const { run } = observed;
  return { ...stateOf(booking, observed), url: run === undefined ? undefined : jobUrl(booking.request.repoUrl, run) };
}
