import { HOUR, MINUTE } from "../../core/time.ts";
import type { State } from "../../generated/schemas.ts";
import type { Entry } from "../../model/entry.ts";

/** How long after its slot a worker may take to start. */
const GRACE = 30 * MINUTE;
/** A worker that has been in progress for longer is taken to be dead. */
export const LONGEST_RUN = 6 * HOUR;

export type RunState = Exclude<State, "unknown">;

/** A worker's word alone is no result. */
export const isEmptySuccess = ({ outcome, pr, closed }: Entry): boolean =>
  outcome?.startsWith("success") === true && !pr && closed.length === 0;

/** Models write the outcome, so one that afk does not know is judged by whether it produced a PR. */
function endedState(entry: Entry): RunState {
  const { outcome, pr } = entry;
  if (isEmptySuccess(entry)) return "halted";
  if (outcome === undefined || outcome.startsWith("success")) return "done";
  if (outcome.startsWith("halt-3e")) return "stuck";
  return pr && !/^(halt|refusal|coverage)/.test(outcome) ? "done" : "halted";
}

/** For any entry but a broken one. */
export function runState(entry: Entry, now: number): RunState {
  if (entry.phase === "ended") return endedState(entry);
  // Even before its slot: no worker will take it, and its routine may still be armed.
  if (entry.phase === "released" || (entry.reconciled && entry.phase !== "working")) return "missed";
  // With no slot there is no telling how late it is, so only the person can free it.
  if (entry.slot === undefined || entry.reconciled) return "stuck";
  const late = now - entry.slot;
  if (entry.phase === "working") return late < LONGEST_RUN ? "running" : "stuck";
  return late < GRACE ? "waiting" : "missed";
}
