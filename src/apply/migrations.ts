// Plans and records that an earlier afk stored, brought to today's shape. Each migration is safe on a newer document.
import { at, listAt } from "../core/json.ts";
import { DEFAULT_RUNNER } from "../runners/index.ts";

/** Changes it in place. Anything that is not a plan is left for the schema to refuse. */
export function migratePlan(stored: unknown): void {
  if (at(stored, "format") !== "afk-plan") return;
  const plan = stored as Record<string, unknown>;
  // afk 0.1 had one runner, and one night in a plan.
  if (plan.selection instanceof Object) plan.selection = { runner: DEFAULT_RUNNER, ...plan.selection };
  for (const item of [...listAt(plan, "timetable"), ...listAt(plan, "changes")] as (typeof plan)[])
    if (item instanceof Object && !("night" in item)) item.night = item.slot === null ? null : plan.night;
  plan.cautions ??= [];
}

export const migrateRecord = (record: unknown): void => migratePlan(at(record, "plan"));
