import { AfkError, refuseIfAny } from "../core/diagnostics.ts";
import { shellWord } from "../core/text.ts";
import type { QueuedPrd } from "../generated/schemas.ts";
import { nightOf } from "../model/night.ts";
import { isUnattended, seenIn } from "./bookings.ts";
import { createOf } from "./changes.ts";
import type { Changeset } from "./changeset.ts";
import { queueAfterCleanUp, queueableParent, secondTrigger } from "./desired.ts";
import type { Existing } from "./existing.ts";
import type { PlanContext } from "./job.ts";
import { isBuilt } from "./queue/stacks.ts";
import { backlogOf } from "./queue/work.ts";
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
export function planRunNow(prd: string, context: PlanContext): { changeset: Changeset; queued: QueuedPrd[] } {
  const { existing, target, now } = context;
  const { timezone } = context.settings;
  const parent = queueableParent(prd, context);
  const queue = queueAfterCleanUp(existing, target.worker, now, context.wishes);
  const [base] = queue.get(prd)?.after ?? [];
  if (base !== undefined && !isBuilt(base, backlogOf(existing, target.worker)))
    throw new AfkError({
      summary: `PRD ${prd} builds on ${base}, which is not built yet`,
      fix: "Run that first:",
      command: `afk run ${shellWord(base)}`,
    });
  refuseIfAny([secondTrigger(prd, { existing, queue, repoUrl: target.repoUrl }) ?? []].flat());
  const change = createOf(parent, { night: nightOf(now, timezone), slot: now }, context);
  const assignment = change.assignment && { ...change.assignment, onDemand: true };
  const changes = [...reconcilesBefore([change], existing, now), { ...change, assignment }];
  return { changeset: { changes, notes: [], timezone }, queued: [...queue.values()].filter(({ id }) => id === prd) };
}
