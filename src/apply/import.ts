import { Outage } from "../core/diagnostics.ts";
import { iso } from "../core/time.ts";
import type { Book } from "../plan/changeset.ts";
import { rulesFor, triggerName } from "../runners/index.ts";
import type { Placement } from "./placement.ts";
import { armTrigger, type PendingChange } from "./steps.ts";

/** People import where `claude` may not change routines. If the routine will run as it is, arming may fail. */
export async function armImported(task: PendingChange<Book>, placement: Placement): Promise<void> {
  const { change, outcome, clearConnectors = false } = task;
  const url = triggerName(placement.trigger);
  const routine = change.imported?.routine;
  if (!routine) {
    outcome.notes.push(
      `The service could not be asked. See that the routine is switched on, for this time and with no connectors: ${url}`,
    );
    return;
  }
  try {
    await armTrigger(task, placement);
  } catch (error) {
    const wrong = rulesFor(routine.id)
      .differences(routine, change.request, { clearConnectors })
      .map(({ field }) => field);
    if (!(error instanceof Outage) || wrong.some((field) => field !== "model" && field !== "connectors")) throw error;
    if (wrong.includes("connectors")) outcome.notes.push(`afk could not take its connectors off. Do so at ${url}`);
    if (routine.nextRunAt !== undefined) outcome.nextRunAt = iso(routine.nextRunAt);
  }
}
