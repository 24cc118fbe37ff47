import { Outage } from "../core/diagnostics.ts";
import { iso } from "../core/time.ts";
import type { Create, Outcome } from "../generated/schemas.ts";
import { differences } from "../runners/routines/compare.ts";
import { type Routine, routineUrl } from "../runners/routines/routines.ts";
import { create, retire } from "./create.ts";
import { armRoutine, type NightJob } from "./steps.ts";

/** `routine` is undefined where the service could not be asked. */
export async function bookImported(
  job: NightJob,
  change: Create,
  routine: Routine | undefined,
  outcome: Outcome,
): Promise<void> {
  if (change.replaces.length > 0) await retire(job, change);
  await create(job, change, outcome, async (placement) => {
    const url = routineUrl(placement.trigger);
    if (!routine) {
      outcome.notes.push(
        `The service could not be asked. See that the routine is switched on, for this time and with no connectors: ${url}`,
      );
      return {};
    }
    try {
      return await armRoutine(job, placement, change.request);
    } catch (error) {
      // Import is the way round a `claude` that may not change routines, so one that runs as it stands is enough.
      const wrong = differences(routine, change.request, { clearConnectors: false }).filter(
        ({ field }) => field !== "model",
      );
      if (!(error instanceof Outage) || wrong.length > 0) throw error;
      if (job.clearConnectors && routine.connectors.length > 0)
        outcome.notes.push(`afk could not take its connectors off. Do so at ${url}`);
      return { nextRunAt: routine.nextRunAt === undefined ? undefined : iso(routine.nextRunAt) };
    }
  });
}
