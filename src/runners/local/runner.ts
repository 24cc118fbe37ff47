import { AfkError } from "../../core/diagnostics.ts";
import { thisProcess } from "../../core/lock.ts";
import { once } from "../../core/memo.ts";
import type { LocalRequest } from "../../generated/schemas.ts";
import type { OwnRunEnvironment } from "../module.ts";
import type { Runner } from "../runner.ts";
import { runFolder } from "./folders.ts";
import { linesOf } from "./log.ts";
import { reportOf, triggerOf } from "./report.ts";
import { ID_PREFIX, isOnDemand, type LocalTrigger } from "./rules.ts";
import { sourceOf } from "./source.ts";
import { stopRun } from "./stop.ts";
import { changeBooking, readBooking, readBookings, saveBooking } from "./store.ts";
import { hadItsTurn, newId, retimed } from "./trigger.ts";
import { isWatched, wake } from "./watcher.ts";

export function localRunner(context: OwnRunEnvironment): Runner<LocalRequest, LocalTrigger> {
  const { repo, clock } = context;
  const source = once(() => sourceOf(repo));
  // Only some commands need the agents and the sandbox.
  const preflight = once(async () => (await import("./preflight.ts")).localPreflight(context));
  const report = (id: string) => reportOf(readBooking(id), clock.now());
  let hasWoken = false;
  return {
    async list() {
      const { bookings, damaged } = readBookings();
      return { triggers: bookings.map(triggerOf), cutShort: damaged.length > 0 };
    },
    async get(id) {
      const booking = readBooking(id);
      return booking && triggerOf(booking);
    },
    async create(request) {
      return triggerOf(
        saveBooking({ version: 1, id: newId(ID_PREFIX), state: "off", request, source: await source() }),
      );
    },
    async arm(id, request, { rewrite }) {
      const bookedFrom = await source();
      const booking = await changeBooking(id, (stored) => {
        if (stored.state !== "off" && stored.state !== "armed") throw hadItsTurn(request.prd);
        return {
          state: "armed",
          request: rewrite ? request : retimed(stored.request, request),
          source: bookedFrom,
          // `afk run` starts its own run, and `afk work` must not get there first.
          holder: isOnDemand(request) ? thisProcess() : undefined,
          trouble: undefined,
        };
      });
      if (booking) return triggerOf(booking);
      throw new AfkError({ summary: `This machine has no booking ${id}`, fix: "Book it again:", command: "afk apply" });
    },
    async disarm(id) {
      if (!readBooking(id)) return undefined;
      const booking = await changeBooking(id, ({ state }) =>
        state === "armed" || state === "overdue" ? { state: "off", holder: undefined } : undefined,
      );
      return booking && triggerOf(booking);
    },
    stop: (id) => stopRun(id, repo.root),
    async wake() {
      const { url } = await repo.origin();
      if (!hasWoken || !isWatched(url)) await wake(repo.root, url);
      hasWoken = true;
    },
    report: async (id) => report(id),
    async *log(id, { follow }) {
      if (!readBooking(id)) return;
      const isLive = () => ["armed", "running", "paused"].includes(report(id).state);
      // Loaded late, since it brings the rules for secrets, which would slow every plan.
      const { logFile } = await import("../../run/log.ts");
      yield* linesOf(logFile(runFolder(id)), () => follow && isLive());
    },
    checks: async () => (await preflight()).checks(),
    liveChecks: async (approve) => (await preflight()).liveChecks(approve),
    outlook: async (requests) => (await preflight()).outlook(requests),
    rehearse: async (requests) => (await import("./rehearsal.ts")).rehearseOnce(requests, context),
  };
}
