import { AfkError, refuseIfAny } from "../core/diagnostics.ts";
import { iso } from "../core/time.ts";
import type { Create, Diagnostic } from "../generated/schemas.ts";
import { differences } from "../routines/compare.ts";
import { type Routine, routineUrl } from "../routines/routines.ts";
import { LAST_CALL } from "./bookings.ts";
import { type ChangeContext, createOf } from "./changes.ts";
import { notQueueable, queueAfterCleanUp } from "./desired.ts";
import { holdsSlot } from "./obstacles.ts";
import { clash } from "./slots.ts";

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
  const unqueueable = notQueueable(prd, queueAfterCleanUp(existing, target.worker, now).get(prd));
  if (unqueueable || !parent) throw new AfkError(unqueueable ?? { summary: `PRD ${prd} is not in the tracker` });

  const change = createOf(parent, slot, context);
  const others = existing.entries.filter((entry) => entry.id !== prd && holdsSlot(entry));
  const problems: Diagnostic[] = others
    .filter((entry) => entry.trigger === routine.id || (entry.slot !== undefined && clash(entry.slot, slot)))
    .map((entry) => ({
      summary: `Routine ${routine.id} ${entry.trigger === routine.id ? "is the routine" : "is within two hours"} of PRD ${entry.id}`,
      fix: "Make a routine from the request that this shows, which has a free slot:",
      command: "afk plan --json",
    }));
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
