import { diagnosticsOf, Outage } from "../core/diagnostics.ts";
import { iso } from "../core/time.ts";
import type { Outcome } from "../generated/schemas.ts";
import type { AnyChange } from "../plan/changeset.ts";

/** A change, and what has become of it so far. */
export interface PendingChange<C extends AnyChange = AnyChange> {
  change: C;
  outcome: Outcome;
}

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

export function startOutcome(change: AnyChange): Outcome {
  const action = change.action === "create" && change.imported ? "import" : change.action;
  return { prd: change.prd, title: change.title, action, result: "unfinished", ...subjectOf(change), notes: [] };
}

export function fail(outcome: Outcome, error: unknown): void {
  outcome.result = "failed";
  outcome.error = diagnosticsOf(error)[0];
}

/** Runs a step, and records a failure in this PRD's outcome. Returns the failure where it would fail every PRD. */
export async function attempt(outcome: Outcome, step: () => Promise<void>): Promise<Outage | undefined> {
  try {
    await step();
  } catch (error) {
    fail(outcome, error);
    if (error instanceof Outage) return error;
  }
  return undefined;
}

/** Attempts a PRD's last step. */
export const conclude = (outcome: Outcome, step: () => Promise<void>): Promise<Outage | undefined> =>
  attempt(outcome, async () => {
    await step();
    outcome.result = "done";
  });

export const allDone = (outcomes: Outcome[]): boolean => outcomes.every(({ result }) => result === "done");
