import { diagnosticsOf, Outage } from "../core/diagnostics.ts";
import type { Change, Outcome } from "../generated/schemas.ts";

export function startOutcome(change: Change): Outcome {
  const { prd, title, action, slot } = change;
  const trigger =
    change.action === "cancel" ? change.holds.at(-1)?.trigger : change.action === "create" ? undefined : change.trigger;
  return { prd, title, action, result: "unfinished", slot: slot ?? undefined, trigger, notes: [] };
}

export function fail(outcome: Outcome, error: unknown): void {
  outcome.result = "failed";
  outcome.error = diagnosticsOf(error)[0];
}

/** Runs a PRD's last step, so that its failure stays its own. Returns the failure where it would fail every PRD. */
export async function conclude(outcome: Outcome, step: () => Promise<void>): Promise<Outage | undefined> {
  try {
    await step();
    outcome.result = "done";
  } catch (error) {
    fail(outcome, error);
    if (error instanceof Outage) return error;
  }
  return undefined;
}

export const allDone = (outcomes: Outcome[]): boolean => outcomes.every(({ result }) => result === "done");
