import { Outage } from "../core/diagnostics.ts";
import type { Revise } from "../plan/changeset.ts";
import { fail } from "./outcomes.ts";
import { LostRace, placementOf } from "./placement.ts";
import { moveBack, mustDisarmFirst, NOT_ARMED_NOTE, recover } from "./revise.ts";
import { disarmTrigger, type Execution, type PendingChange, pushEntries } from "./steps.ts";

/** Disarms every trigger of a night that moves, and pushes the new slots in one commit, so that a swap needs no spare slot. */
export async function shift(context: Execution, tasks: PendingChange<Revise>[]): Promise<Outage | undefined> {
  const moving: PendingChange<Revise>[] = [];
  let stop: { error: unknown } | undefined;
  for (const task of tasks) {
    const { change, outcome } = task;
    try {
      if (mustDisarmFirst(change) && (await disarmTrigger(task, change.trigger)).fired)
        throw new LostRace(change.prd, "started");
      if (change.action === "move") moving.push(task);
    } catch (error) {
      fail(outcome, error);
      if (!(error instanceof LostRace)) outcome.notes.push(NOT_ARMED_NOTE);
      if (error instanceof Outage) stop = { error };
      if (stop) break;
    }
  }

  const placements = moving.map(({ change }) => placementOf(change, change.trigger));
  let refused = new Map<string, LostRace>();
  try {
    if (!stop && moving.length > 0) refused = await pushEntries(context, placements);
  } catch (error) {
    stop = { error };
  }
  for (const task of moving) {
    const race = refused.get(task.prd);
    if (race || stop) fail(task.outcome, race ?? stop?.error);
    if (race) await recover(task, race, true);
    else if (stop && !(await moveBack(task))) task.outcome.notes.push(NOT_ARMED_NOTE);
  }
  return stop?.error instanceof Outage ? stop.error : undefined;
}
