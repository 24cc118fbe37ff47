// One tick of the workflow. It records what will not run, and claims at most one booking for its own workflow run.

import type { FileChange } from "../../git/checkout-port.ts";
import { finishEntry, missEntry } from "../../ledger/edits.ts";
import type { Stop } from "../../run/halt.ts";
import { isOnDemand } from "../local/rules.ts";
import { type ActionsBooking, bookingsIn, isPending, storing } from "./booking.ts";
import { jobUrl } from "./rules.ts";
import type { ActionsPorts } from "./runner.ts";
import type { Conclusion, WorkflowService } from "./service.ts";
import { isTooLate, MOST_JOBS, turnOf, whyMissed } from "./turn.ts";

interface TickPorts extends Pick<ActionsPorts, "ledger" | "clock"> {
  service: WorkflowService;
}

/** How a job ended that left its run without a result. */
export interface Death {
  conclusion: Conclusion;
  step?: string;
}

interface Ticked {
  claimed?: ActionsBooking;
  /** Those that it recorded as missed or given up, each with the reason. */
  closed: { booking: ActionsBooking; reason: string }[];
}

export async function deathOf(service: WorkflowService, run: number): Promise<Death | undefined> {
  const conclusion = await service.conclusionOf(run);
  return conclusion ? { conclusion, step: await service.failedStep(run).catch(() => undefined) } : undefined;
}

/** Such as `failed at the step "Install the sandbox"`. */
export const howItDied = ({ conclusion, step }: Death): string =>
  step ? `failed at the step "${step}"` : `ended without a result (${conclusion.replaceAll("_", " ")})`;

/** Why no further job goes on with a run whose job has died. Undefined where the next tick does. */
export function whyGivenUp(booking: ActionsBooking, death: Death, now: number): Stop | undefined {
  const { stop, jobs, request } = booking;
  const url = jobUrl(request.repoUrl, jobs.at(-1)?.run ?? 0);
  if (stop || death.conclusion === "cancelled") return { cause: "stopped", reason: `Its job was cancelled: ${url}` };
  const deaths = jobs.filter(({ pausedUntil }) => !pausedUntil).length;
  if (deaths >= MOST_JOBS)
    return { cause: "error", reason: `${deaths} of its jobs died. The last one ${howItDied(death)}: ${url}` };
  if (!isTooLate(booking, now)) return undefined;
  const how = jobs.at(-1)?.pausedUntil ? "met the usage limit" : howItDied(death);
  return { cause: "window", reason: `Its job ${how}, and it is too late for another: ${url}` };
}

const missed = (booking: ActionsBooking, bookings: ActionsBooking[], now: number): Stop | undefined =>
  isTooLate(booking, now) ? { cause: "window", reason: whyMissed(booking, bookings) } : undefined;

/** It records no closed slices. Those that the run pushed are named by their commits, where a later run finds them. */
export function givingUp({ entry }: ActionsBooking, { cause, reason }: Stop, now: number): FileChange[] {
  if (entry.phase === "scheduled") return missEntry(entry, reason);
  const nothing = { closed: [], needsInfo: [], left: [], questions: [] };
  const times = { startedAt: entry.startedAt ?? now, endedAt: now };
  return finishEntry(entry, { outcome: "halt-3a", cause, rca: reason, ...nothing, ...times });
}

/** By workflow run, how each ended. One that GitHub cannot be asked about counts as alive, since two jobs must never share a run. */
async function deathsAmong(
  bookings: ActionsBooking[],
  service: WorkflowService,
): Promise<Map<number, Death | undefined>> {
  const runs = bookings.filter(isPending).flatMap(({ jobs }) => jobs.at(-1)?.run ?? []);
  const asked = runs.map(async (run) => [run, await deathOf(service, run).catch(() => undefined)] as const);
  return new Map(await Promise.all(asked));
}

/** `run` is the tick's own workflow run. `only` is the booking that it was dispatched for. */
export async function tick({ ledger, service, clock }: TickPorts, run: number, only?: string): Promise<Ticked> {
  const deaths = await deathsAmong(bookingsIn(await ledger.refresh()), service);
  let ticked: Ticked = { closed: [] };

  // The push decides between two ticks: the one that loses builds again, and finds the booking claimed.
  await ledger.update((state) => {
    const [bookings, now] = [bookingsIn(state), clock.now()];
    const pending = bookings.filter((booking) => isPending(booking) && booking.id === (only ?? booking.id));
    const files: FileChange[] = [];
    // A person may have told GitHub to run this workflow run again.
    ticked = { closed: [], claimed: pending.find(({ jobs }) => jobs.at(-1)?.run === run) };

    for (const booking of pending) {
      const last = booking.jobs.at(-1);
      const death = last && deaths.get(last.run);
      if (last && !death) continue;
      const verdict = death ? whyGivenUp(booking, death, now) : missed(booking, bookings, now);
      const isAsked = only !== undefined && isOnDemand(booking.request);
      const isDue = last ? now >= (last.pausedUntil ?? 0) : isAsked || turnOf(booking, bookings, now).kind === "go";
      if (verdict) {
        files.push(...givingUp(booking, verdict, now));
        ticked.closed.push({ booking, reason: verdict.reason });
      } else if (!ticked.claimed && isDue) {
        ticked.claimed = { ...booking, armed: false, jobs: [...booking.jobs, { run, at: now }] };
        files.push(...storing(ticked.claimed));
      }
    }
    const deeds = [
      ...(ticked.claimed ? [`give ${ticked.claimed.entry.id} to a job`] : []),
      ...ticked.closed.map(({ booking }) => `give up ${booking.entry.id}`),
    ];
    return { subject: `chore(afk): ${deeds.join(", ")}`, files };
  });
  return ticked;
}

/**
 * Switches the workflow off where nothing is booked, and says whether it has. Whoever books writes the ledger and then
 * switches it on, and this switches it off and then reads the ledger, so one of the two leaves it on.
 */
export async function switchOffIfIdle({ ledger, service }: Omit<TickPorts, "clock">): Promise<boolean> {
  const isIdle = async () => !bookingsIn(await ledger.refresh()).some(isPending);
  if (!(await isIdle())) return false;
  await service.switchTo(false);
  if (await isIdle().catch(() => false)) return true;
  await service.switchTo(true);
  return false;
}

/** For a command on the user's machine. Where this fails, the next tick switches the workflow off. */
export const tryToSwitchOff = ({ ledger, service }: Pick<ActionsPorts, "ledger" | "service">): Promise<unknown> =>
  service()
    .then((connected) => switchOffIfIdle({ ledger, service: connected }))
    .catch(() => {});
