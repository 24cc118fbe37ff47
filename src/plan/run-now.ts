import { problemsOf } from "../core/checks.ts";
import { AfkError, refuseIfAny } from "../core/diagnostics.ts";
import { shellWord } from "../core/text.ts";
import type { QueuedPrd } from "../generated/schemas.ts";
import { nightOf } from "../model/night.ts";
import { RUNNERS } from "../runners/index.ts";
import { isUnattended, seenIn } from "./bookings.ts";
import { createOf } from "./changes.ts";
import type { Book, Changeset } from "./changeset.ts";
import { queueAfterCleanUp, queueableParent, secondTrigger } from "./desired.ts";
import type { Existing } from "./existing.ts";
import type { PlanContext } from "./job.ts";
import { isBuilt } from "./queue/stacks.ts";
import { backlogOf } from "./queue/work.ts";
import { reconcilesBefore } from "./replay.ts";

/** The trigger of the PRD's run that was cut off, and can go on from its last finished slice. */
export function interruptedRun(prd: string, existing: Existing): string | undefined {
  return existing.entries.find(
    ({ id, phase, reconciled, assignment, trigger }) =>
      id === prd &&
      !reconciled &&
      (phase === "working" || (phase === "scheduled" && assignment?.onDemand)) &&
      isUnattended(seenIn(existing, trigger)),
  )?.trigger;
}

/** `before` are the PRDs whose runs will be over by the time that this one starts. */
function bookNow(prd: string, before: string[], queue: Map<string, QueuedPrd>, context: PlanContext): Book {
  const { existing, target, now } = context;
  const parent = queueableParent(prd, existing, queue);
  const [base] = queue.get(prd)?.after ?? [];
  if (base !== undefined && !before.includes(base) && !isBuilt(base, backlogOf(existing, target.worker)))
    throw new AfkError({
      summary: `PRD ${prd} builds on ${base}, which is not built yet`,
      fix: "Run that first:",
      command: `afk run ${shellWord(base)}`,
    });
  refuseIfAny([secondTrigger(prd, { existing, queue, repoUrl: target.repoUrl }) ?? []].flat());
  const change = createOf(parent, { night: nightOf(now, context.settings.timezone), slot: now }, context);
  return { ...change, assignment: change.assignment && { ...change.assignment, onDemand: true } };
}

/** Books PRDs for this very moment. They take no slot, so no booking has to make way. It throws all that is wrong. */
export function planRunNow(prds: string[], context: PlanContext): { changeset: Changeset; queued: QueuedPrd[] } {
  const { existing, now, settings } = context;
  const queue = queueAfterCleanUp(context);
  const goInTurn = RUNNERS[settings.runner].traits.visibleFrom === "machine";
  const bookings: Book[] = [];
  const problems = prds.flatMap((prd, index) =>
    problemsOf(() => {
      bookings.push(bookNow(prd, goInTurn ? prds.slice(0, index) : [], queue, context));
      return [];
    }),
  );
  refuseIfAny(problems);
  const changes = [...reconcilesBefore(bookings, existing, now), ...bookings];
  const queued = prds.flatMap((prd) => queue.get(prd) ?? []);
  return { changeset: { changes, notes: [], timezone: settings.timezone }, queued };
}
