import { checkThat } from "../../core/checks.ts";
import type { RoutineBody } from "../../generated/schemas.ts";
import type { RunnerEnvironment } from "../module.ts";
import type { Listing, Runner } from "../runner.ts";
import { routinesClient } from "./client.ts";
import { liveTest, type TestSite } from "./live-test.ts";
import { outlookOf } from "./outlook.ts";
import { type Relay, sharedRelay } from "./relay.ts";
import type { Routine } from "./routines.ts";
import { logOf, reportOf } from "./run-report.ts";

interface RoutinesContext extends Pick<RunnerEnvironment, "clock" | "terminal"> {
  /** Where `doctor --live` runs its test routine. */
  site?(): Promise<TestSite>;
  /** Another route to the service than the user's `claude`. */
  relay?: Relay;
}

/** No `claude` is started before the first call. */
export function routinesRunner(context: RoutinesContext): Runner<RoutineBody, Routine> {
  const { clock, terminal, site, relay = sharedRelay(terminal) } = context;
  const routines = routinesClient(relay.call, clock, terminal);

  // Pre-flight and the plan both need the list, so it is kept until the next write.
  let listing: Promise<Listing<Routine>> | undefined;
  function list(): Promise<Listing<Routine>> {
    listing ??= routines.list();
    return listing;
  }
  const writing = <T>(write: Promise<T>): Promise<T> =>
    write.finally(() => {
      listing = undefined;
    });

  return {
    list,
    get: routines.get,
    create: (request) => writing(routines.create(request)),
    arm: (id, request, options) => writing(routines.arm(id, request, options)),
    disarm: (id) => writing(routines.disarm(id)),

    checks: async () => [await checkThat("claude is signed in and offers RemoteTrigger", list)],

    async outlook(requests) {
      const slots = requests.map(({ run_once_at }) => Date.parse(run_once_at));
      return outlookOf(slots.length > 0 ? await relay.usage() : undefined, slots);
    },

    report: (id) => reportOf(routines, id),
    log: (id, { follow }) => logOf(routines, id, follow ? clock : undefined),

    async liveChecks(approve) {
      const version = await relay.version().catch(() => "missing");
      // Where one of these fails, a pre-flight check has said why.
      const [where] = await Promise.all([site?.(), list()]).catch(() => []);
      return liveTest({ routines, clock, terminal, version, approve }, where);
    },
  };
}
