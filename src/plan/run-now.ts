import { refuseIfAny } from "../core/diagnostics.ts";
import { nightOf } from "../model/night.ts";
import { isUnattended, seenIn } from "./bookings.ts";
import { createOf } from "./changes.ts";
import type { Changeset } from "./changeset.ts";
import { queueAfterCleanUp, queueableParent, secondTrigger } from "./desired.ts";
import type { Existing } from "./existing.ts";
import type { PlanContext } from "./job.ts";
import { reconcilesBefore } from "./replay.ts";

/** The trigger of the PRD's run on this machine that was cut off, and can go on from its last finished slice. */
export function interruptedRun(prd: string, existing: Existing): string | undefined {
  return existing.entries.find(
    ({ id, phase, reconciled, assignment, trigger }) =>
      id === prd &&
      !reconciled &&
      (phase === "working" || (phase === "scheduled" && assignment?.onDemand)) &&
      isUnattended(seenIn(existing, trigger)),
  )?.trigger;
}

/** Books one PRD for this very moment. It takes no slot, so no booking has to make way. */
export function planRunNow(prd: string, context: PlanContext): Changeset {
  const { existing, target, now } = context;
  const { timezone } = context.settings;
  const parent = queueableParent(prd, context);
  const queue = queueAfterCleanUp(existing, target.worker, now);
  refuseIfAny([secondTrigger(prd, { existing, queue, repoUrl: target.repoUrl }) ?? []].flat());
  const change = createOf(parent, { night: nightOf(now, timezone), slot: now }, context);
  const assignment = change.assignment && { ...change.assignment, onDemand: true };
  return { changes: [...reconcilesBefore([change], existing, now), { ...change, assignment }], notes: [], timezone };
}
