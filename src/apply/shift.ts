import { Outage } from "../core/diagnostics.ts";
import type { Revise } from "../plan/changeset.ts";
import { fail, type PendingChange } from "./outcomes.ts";
import { LostRace } from "./placement.ts";
import { moveBack, mustDisarmFirst, NOT_ARMED_NOTE, placementOf, recover } from "./revise.ts";
import { disarmTrigger, type Execution, pushEntries } from "./steps.ts";

/** Disarms every trigger of a night that moves, and pushes the new slots in one commit, so that a swap needs no spare slot. */
export async function shift(
  context: Execution,
  night: string,
  tasks: PendingChange<Revise>[],
): Promise<Outage | undefined> {
  const moving: PendingChange<Revise>[] = [];
  let stop: { error: unknown } | undefined;
  for (const task of tasks) {
    const { change, outcome } = task;
    try {
      if (mustDisarmFirst(change) && (await disarmTrigger(context, change.prd, change.trigger)).fired)
        throw new LostRace(change.prd, "started");
      if (change.action === "move") moving.push(task);
    } catch (error) {
      fail(outcome, error);
      if (!(error instanceof LostRace)) outcome.notes.push(NOT_ARMED_NOTE);
      if (error instanceof Outage) stop = { error };
      if (stop) break;
    }
  }

  let refused = new Map<string, LostRace>();
  try {
    if (!stop && moving.length > 0)
      refused = await pushEntries(
        context,
        night,
        moving.map(({ change }) => placementOf(change)),
      );
  } catch (error) {
    stop = { error };
  }
  for (const { change, outcome } of moving) {
    const race = refused.get(change.prd);
    if (race || stop) fail(outcome, race ?? stop?.error);
    if (race) await recover(context, change, outcome, race, true);
    else if (stop && !(await moveBack(context, change, outcome))) outcome.notes.push(NOT_ARMED_NOTE);
  }
  return stop?.error instanceof Outage ? stop.error : undefined;
}
