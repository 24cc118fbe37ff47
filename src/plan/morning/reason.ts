import { oneLine } from "../../core/text.ts";
import type { Routine } from "../../runners/routines/routines.ts";

/** The service's reasons are an open set, so they are reworded and not looked up. */
const inWords = (code: string): string =>
  oneLine(code.replace("ROUTINE_RUN_FAILURE_REASON_", "").replaceAll("_", " ").toLowerCase());

/** The service's word on a run that left no result. `routine` is undefined where it answered 404. */
export function whyMissed(routine: Routine | undefined): string {
  if (!routine) return "Its routine no longer exists, or belongs to another login.";
  const armed = routine.enabled ? " It is still armed, and may fire later." : "";
  const failure = routine.lastRun?.failureReason;
  if (failure && !failure.endsWith("UNSPECIFIED")) return `The service says: ${inWords(failure)}.${armed}`;
  if (routine.firedAt !== undefined || routine.lastRun) return `Its routine fired, but left no result.${armed}`;
  return routine.enabled ? `Its routine never fired.${armed}` : "Its routine never fired: it is switched off.";
}
