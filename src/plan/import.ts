import { AfkError, refuseIfAny } from "../core/diagnostics.ts";
import { iso } from "../core/time.ts";
import type { Create, Diagnostic } from "../generated/schemas.ts";
import { clash } from "../model/slots.ts";
import { differences } from "../runners/routines/compare.ts";
import { type Routine, routineUrl } from "../runners/routines/routines.ts";
import { LAST_CALL } from "./bookings.ts";
import { type ChangeContext, createOf } from "./changes.ts";
import { notQueueable, queueAfterCleanUp, secondRoutine } from "./desired.ts";
import { holdsSlot, obstaclesOf } from "./obstacles.ts";

/** The routine's own time, or `given` where the service could not be asked. */
export function importSlot(
  trigger: string,
  routine: Routine | undefined,
  given: number | undefined,
  now: number,
): number {
  const slot = routine ? routine.runOnceAt : given;
  const refuse = (problem: string, fix: string) => new AfkError({ summary: `Routine ${trigger} ${problem}`, fix });
  const retime = `Give it a single time in the future at ${routineUrl(trigger)}`;
  if (routine?.firedAt !== undefined) throw refuse("has fired already", "Make a new routine, and import that.");
  if (slot === undefined) throw refuse("has no one-off time", retime);
  if (given !== undefined && given !== slot)
    throw refuse(`runs at ${iso(slot)}, not at ${iso(given)}`, "Leave out --slot.");
  if (slot - now < LAST_CALL) throw refuse(`is set for ${iso(slot)}, which is too late to book`, retime);
  return slot;
}

/** Books a PRD on a routine that was made elsewhere, or throws every reason why it cannot. */
export function planImport(
  prd: string,
  routine: { id: string; known?: Routine },
  slot: number,
  now: number,
  context: ChangeContext,
): Create {
  const { existing, target } = context;
  const parent = existing.prds.find(({ id }) => id === prd);
  const queue = queueAfterCleanUp(existing, target.worker, now);
  const unqueueable = notQueueable(prd, queue.get(prd));
  if (unqueueable || !parent) throw new AfkError(unqueueable ?? { summary: `PRD ${prd} is not in the tracker` });

  const change = createOf(parent, slot, context);
  const others = {
    ...existing,
    account: existing.account && {
      ...existing.account,
      routines: existing.account.routines.filter(({ id }) => id !== routine.id),
    },
  };
  const leaving = new Set(change.replaces.map(({ trigger }) => trigger));
  const owner = existing.entries.find((entry) => entry.id !== prd && entry.trigger === routine.id && holdsSlot(entry));
  const conflicts = [
    ...(owner ? [`is the routine of PRD ${owner.id}`] : []),
    ...obstaclesOf(others, new Map(), leaving).flatMap(({ prd: id, title, at }) =>
      clash(at, slot) ? `is within two hours of PRD ${id} (${title})` : [],
    ),
  ];
  const problems: Diagnostic[] = conflicts.map((conflict) => ({
    summary: `Routine ${routine.id} ${conflict}`,
    fix: "Make a routine from the request that this shows, which has a free slot:",
    command: "afk plan --json",
  }));
  const second = secondRoutine(prd, { existing: others, queue, repoUrl: target.repoUrl });
  if (second) problems.push(second);
  const wrong = (routine.known ? differences(routine.known, change.request, { clearConnectors: false }) : []).filter(
    ({ field }) => field === "prompt" || field === "repo" || field === "environment",
  );
  if (wrong.length > 0) {
    const detail = wrong.map(({ message }) => message).join(" ");
    problems.push({
      summary: `Routine ${routine.id} would not run PRD ${prd}`,
      detail,
      fix: "Make it from the request that this shows:",
      command: "afk plan --json",
    });
  }
  refuseIfAny(problems);
  return { ...change, reuses: routine.id, replaces: change.replaces.filter(({ trigger }) => trigger !== routine.id) };
}
