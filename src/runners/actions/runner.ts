import { AfkError } from "../../core/diagnostics.ts";
import { repeat } from "../../core/retry.ts";
import { printable } from "../../core/text.ts";
import { MINUTE } from "../../core/time.ts";
import type { LocalRequest } from "../../generated/schemas.ts";
import { isHeld } from "../../run/claim.ts";
import { isOnDemand, type LocalTrigger } from "../local/rules.ts";
import { asTrigger, hadItsTurn, newId, retimed } from "../local/trigger.ts";
import type { RunnerEnvironment } from "../module.ts";
import type { Runner, RunReport } from "../runner.ts";
import { type ActionsBooking, bookingIn, bookingsIn, editBooking, isPending, type StoredBooking } from "./booking.ts";
import { reportOf, triggerOf } from "./report.ts";
import { ID_PREFIX, jobUrl } from "./rules.ts";
import type { WorkflowService } from "./service.ts";
import { deathOf, givingUp, tryToSwitchOff, whyGivenUp } from "./tick.ts";

export interface ActionsPorts extends Pick<RunnerEnvironment, "ledger" | "clock"> {
  service(): Promise<WorkflowService>;
  /** The build of afk that the workflow pins. */
  build: { isOnOrigin(): Promise<boolean>; push(): Promise<void> };
  author(): Promise<StoredBooking["author"]>;
}

type ActionsBookings = Omit<Runner<LocalRequest, LocalTrigger>, "checks" | "outlook" | "liveChecks">;

const CANCEL_POLL_MS = 2000;
const CANCEL_POLLS = (5 * MINUTE) / CANCEL_POLL_MS;
const FOLLOW_POLL_MS = 20_000;

export function actionsBookings({ ledger, clock, service, build, author }: ActionsPorts): ActionsBookings {
  /** A booking is stored in its entry, which is pushed after it is made. Until it is armed, only this process has it. */
  const unarmed = new Map<string, LocalTrigger>();
  /** By booking, the runs that this process has dispatched. */
  const dispatched = new Map<string, number | undefined>();

  /** Where GitHub cannot be asked, the workflow counts as ticking, so that `destroy` still works. */
  async function willTick(bookings: ActionsBooking[]): Promise<boolean> {
    if (!bookings.some(isPending)) return true;
    const answers = [service().then((each) => each.isOn()), build.isOnOrigin()];
    return (await Promise.all(answers.map((answer) => answer.catch(() => true)))).every(Boolean);
  }

  async function report(id: string): Promise<RunReport> {
    const bookings = bookingsIn(await ledger.read("all"));
    const booking = bookings.findLast((each) => each.id === id);
    if (!booking) return { state: "gone", reason: "The ledger has no such booking." };
    const [now, isOpen] = [clock.now(), isPending(booking)];
    let run = booking.jobs.at(-1)?.run ?? dispatched.get(id);
    if (isOpen && isOnDemand(booking.request)) run ??= await (await service()).dispatched(id);
    const death = isOpen && run !== undefined ? await deathOf(await service(), run) : undefined;
    // The job may have recorded its result and ended since the ledger was read.
    if (death && bookingIn(await ledger.refresh(), id)?.entry.text !== booking.entry.text) return report(id);
    return reportOf(booking, { now, bookings, run, death, willTick: await willTick([booking]) });
  }

  return {
    report,

    async wake() {
      await build.push();
      await (await service()).switchTo(true);
    },

    async list() {
      const bookings = bookingsIn({ entries: (await ledger.read()).entries, past: [] });
      const ticks = await willTick(bookings);
      return { triggers: [...bookings.map((each) => triggerOf(each, ticks)), ...unarmed.values()], cutShort: false };
    },

    async get(id) {
      const booking = bookingIn(await ledger.read(), id);
      return booking ? triggerOf(booking, await willTick([booking])) : unarmed.get(id);
    },

    async create(request) {
      await build.push();
      const trigger = asTrigger({ id: newId(ID_PREFIX), request }, { enabled: false });
      unarmed.set(trigger.id, trigger);
      return trigger;
    },

    async arm(id, request, { rewrite }) {
      const by = await author();
      const booking = await editBooking(ledger, id, "arm", (stored, { entries }) => {
        const entry = entries.find(({ trigger }) => trigger === id);
        if (!entry) return undefined;
        if (stored?.jobs.length || entry.missed || entry.startedAt) throw hadItsTurn(request.prd);
        const toStore = stored && !rewrite ? retimed(stored.request, request) : request;
        return { id, armed: true, jobs: [], author: by, request: toStore, entry };
      });
      if (!booking)
        throw new AfkError({ summary: `The ledger has no booking ${id}`, fix: "Book it again:", command: "afk apply" });
      unarmed.delete(id);
      if (isOnDemand(request)) dispatched.set(id, await (await service()).dispatch(id));
      return triggerOf(booking);
    },

    async disarm(id) {
      const booking = await editBooking(ledger, id, "disarm", (stored) =>
        stored?.armed ? { ...stored, armed: false } : undefined,
      );
      await tryToSwitchOff({ ledger, service });
      return booking ? triggerOf(booking) : unarmed.get(id);
    },

    async stop(id) {
      const isUnderWay = (each?: ActionsBooking) => each !== undefined && each.jobs.length > 0 && isHeld(each.entry);
      const booking = await editBooking(ledger, id, "stop", (stored) =>
        stored && isUnderWay(stored) ? { ...stored, stop: true } : undefined,
      );
      const run = booking?.jobs.at(-1)?.run;
      if (!booking || !isUnderWay(booking) || run === undefined) return;
      const gitHub = await service();
      await gitHub.cancel(run);
      const conclusion = await repeat(
        () => gitHub.conclusionOf(run),
        (ended, polls) => !ended && polls < CANCEL_POLLS && CANCEL_POLL_MS,
        clock,
      );
      if (!conclusion) {
        throw new AfkError({
          summary: `The job of ${booking.entry.id} was cancelled, but has not ended`,
          fix: `No other job goes on with it. See ${jobUrl(booking.request.repoUrl, run)}`,
        });
      }
      // GitHub leaves a cancelled job ten seconds, which may not have been enough to record its end.
      await ledger.update((state) => {
        const [left, now] = [bookingIn(state, id), clock.now()];
        const verdict = left && isUnderWay(left) && whyGivenUp(left, { conclusion }, now);
        return {
          subject: `chore(afk): give up ${booking.entry.id}`,
          files: verdict ? givingUp(left, verdict, now) : [],
        };
      });
      await tryToSwitchOff({ ledger, service });
    },

    async *log(id, { follow }) {
      const [linked, shown] = [new Set<number>(), new Set<number>()];
      for (;;) {
        const { state } = await report(id);
        const booking = bookingIn(await ledger.read("all"), id);
        if (!booking) return;
        const gitHub = await service();
        for (const { run } of booking.jobs.filter((job) => !shown.has(job.run))) {
          if (!linked.has(run)) yield jobUrl(booking.request.repoUrl, run);
          linked.add(run);
          if (await gitHub.conclusionOf(run)) {
            shown.add(run);
            yield* (await gitHub.logOf(run, id)).map(printable);
          } else if (!follow) yield "GitHub hands out a job's log once it has ended. Until then it is on that page.";
        }
        const isLive = ["armed", "running", "paused"].includes(state) || shown.size < linked.size;
        if (!follow || !isLive) return;
        await clock.sleep(FOLLOW_POLL_MS);
        await ledger.refresh();
      }
    },
  };
}
