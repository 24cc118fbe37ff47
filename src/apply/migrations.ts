// Plans and records that an earlier afk stored, brought to today's shape. Each migration is safe on a newer document.
import { at, listAt } from "../core/json.ts";
import { DEFAULT_RUNNER } from "../runners/index.ts";

type Stored = Record<string, unknown>;

const PLAN_MIGRATIONS: ((plan: Stored) => void)[] = [
  /** afk 0.1 had one runner, and one night in a plan. */
  (plan) => {
    if (plan.selection instanceof Object) plan.selection = { runner: DEFAULT_RUNNER, ...plan.selection };
    for (const item of [...listAt(plan, "timetable"), ...listAt(plan, "changes")] as Stored[]) {
      if (item instanceof Object && !("night" in item)) item.night = item.slot === null ? null : plan.night;
    }
    plan.cautions ??= [];
  },
];

/** Changes it in place. Anything that is not a plan is left for the schema to refuse. */
export function migratePlan(plan: unknown): void {
  if (at(plan, "format") === "afk-plan") for (const migrate of PLAN_MIGRATIONS) migrate(plan as Stored);
}

export const migrateRecord = (record: unknown): void => migratePlan(at(record, "plan"));
