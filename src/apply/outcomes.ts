import { diagnosticsOf, Outage } from "../core/diagnostics.ts";
import { iso } from "../core/time.ts";
import type { Outcome } from "../generated/schemas.ts";
import type { AnyChange } from "../plan/changeset.ts";
import type { Execution, PendingChange } from "./steps.ts";

function subjectOf(change: AnyChange): Pick<Outcome, "slot" | "trigger"> {
  switch (change.action) {
    case "create":
      return { slot: change.slot };
    case "move":
    case "repair":
      return { slot: change.slot, trigger: change.trigger };
    case "cancel":
      return { slot: change.slot ?? undefined, trigger: change.holds.at(-1)?.trigger };
    case "reconcile": {
      const { slot, trigger } = change.replay.entry;
      return { slot: slot === undefined ? undefined : iso(slot), trigger };
    }
    default:
      return {};
  }
}

export function begin(context: Execution, change: AnyChange): PendingChange {
  const { prd, title } = change;
  const action = change.action === "create" && change.imported ? "import" : change.action;
  const outcome: Outcome = { prd, title, action, result: "unfinished", ...subjectOf(change), notes: [] };
  return { ...context, prd, change, outcome, progress: (step) => context.terminal.progress(`${prd}: ${step}`) };
}

/** Narrows a task to the change of one action. */
export const does = <A extends AnyChange["action"]>(
  task: PendingChange,
  action: A,
): task is PendingChange<AnyChange & { action: A }> => task.change.action === action;

export function fail(outcome: Outcome, error: unknown): void {
  outcome.result = "failed";
  outcome.error = diagnosticsOf(error)[0];
}

/** Runs a step, and records a failure in this PRD's outcome. Returns the failure where it would fail every PRD. */
export async function attempt<T extends PendingChange>(task: T, step: (task: T) => Promise<void>) {
  try {
    await step(task);
  } catch (error) {
    fail(task.outcome, error);
    if (error instanceof Outage) return error;
  }
  return undefined;
}

/** Attempts a PRD's last step. */
export const conclude: typeof attempt = (task, step) =>
  attempt(task, async () => {
    await step(task);
    task.outcome.result = "done";
  });

export const allDone = (outcomes: Outcome[]): boolean => outcomes.every(({ result }) => result === "done");
