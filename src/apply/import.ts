import { Outage } from "../core/diagnostics.ts";
import { iso } from "../core/time.ts";
import type { Outcome } from "../generated/schemas.ts";
import type { Book } from "../plan/changeset.ts";
import { rulesFor, triggerName } from "../runners/index.ts";
import type { Placement } from "./placement.ts";
import { armTrigger, type Execution } from "./steps.ts";

/** People import where `claude` may not change routines. If the routine will run as it is, arming may fail. */
export async function armImported(
  context: Execution,
  placement: Placement,
  { request, imported }: Book,
  notes: string[],
): Promise<Pick<Outcome, "nextRunAt">> {
  const url = triggerName(placement.trigger);
  const routine = imported?.routine;
  if (!routine) {
    notes.push(
      `The service could not be asked. See that the routine is switched on, for this time and with no connectors: ${url}`,
    );
    return {};
  }
  try {
    return await armTrigger(context, placement, request);
  } catch (error) {
    const { clearConnectors = false } = context;
    const wrong = rulesFor(routine.id)
      .differences(routine, request, { clearConnectors })
      .map(({ field }) => field);
    if (!(error instanceof Outage) || wrong.some((field) => field !== "model" && field !== "connectors")) throw error;
    if (wrong.includes("connectors")) notes.push(`afk could not take its connectors off. Do so at ${url}`);
    return { nextRunAt: routine.nextRunAt === undefined ? undefined : iso(routine.nextRunAt) };
  }
}
