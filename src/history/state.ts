// The state of a run, by its ledger entry and by what its runner and origin say.
import { HOUR, MINUTE } from "../core/time.ts";
import type { State } from "../generated/schemas.ts";
import type { Entry } from "../model/entry.ts";
import { runnerFor } from "../runners/index.ts";
import type { RunReport } from "../runners/runner.ts";

/** How long after its slot a worker may take to start. */
const GRACE = 30 * MINUTE;
/** A worker that has been in progress for longer is taken to be dead. */
export const LONGEST_RUN = 6 * HOUR;

/** Stands in where an entry has no window, as that of `afk run`. */
const USUAL_WINDOW = 12 * HOUR;

export type RunState = Exclude<State, "unknown">;

export const succeeded = ({ outcome }: Entry): boolean => outcome?.startsWith("success") ?? false;

/** A success that names neither a PR nor a slice. */
export const isEmptySuccess = (run: Entry): boolean => succeeded(run) && !run.pr && run.closed.length === 0;

/** Models write the outcome, so one that afk does not know is judged by whether it produced a PR. */
function endedState(entry: Entry): RunState {
  const { outcome, pr } = entry;
  if (isEmptySuccess(entry)) return "halted";
  if (outcome === undefined || succeeded(entry)) return "done";
  if (outcome.startsWith("halt-3e")) return "stuck";
  return pr && !/^(halt|refusal|coverage)/.test(outcome) ? "done" : "halted";
}

/** By the entry, which must not be broken. `isOff` is for the machine that can see that its trigger will not fire. */
export function runState(entry: Entry, now: number, isOff = false): RunState {
  if (entry.phase === "ended") return endedState(entry);
  // A released entry counts as missed even before its slot, since no worker will take it.
  if (entry.phase === "released" || (entry.reconciled && entry.phase !== "working")) return "missed";
  // With no slot there is no telling how late it is, so only the person can free it.
  if (entry.slot === undefined || entry.reconciled) return "stuck";
  const { slot, closes, trigger, hasUnknownRunner } = entry;
  if (entry.phase === "working") return now < Math.max(slot + LONGEST_RUN, (closes ?? 0) + GRACE) ? "running" : "stuck";
  // Such a run waits for the one before it, or for a machine that sleeps.
  const mayBeLate = !isOff && (hasUnknownRunner || runnerFor(trigger).traits.startsLate);
  return now < (mayBeLate ? (closes ?? slot + USUAL_WINDOW) : slot + GRACE) ? "waiting" : "missed";
}

/** What a runner says of a run that has no outcome. */
export interface Observation extends RunReport {
  /** When its window closes. */
  closes?: number;
}

/** The state once the runner has been asked, and origin for the run's branch. */
export function observedState(
  entry: Entry,
  seen: Observation | undefined,
  origin: { branch?: string; isEmpty?: boolean },
  now: number,
): RunState {
  const state = runState(entry, now, seen?.state === "off");
  if (isEmptySuccess(entry) && origin.branch) return "done";
  if (state === "done" && origin.isEmpty) return "halted";
  if (!seen || entry.reconciled) return state;
  // A local run starts late after a sleep and waits out a usage limit, so the hours since its slot prove nothing.
  if (runnerFor(entry.trigger).traits.startsLate) {
    if (seen.state === "running" || seen.state === "paused") return "running";
    if (entry.phase === "scheduled" && (seen.state === "armed" || seen.state === "dead"))
      return now < (seen.closes ?? entry.closes ?? Infinity) ? "waiting" : "missed";
  }
  if (seen.state !== "ended" && seen.state !== "dead") return state;
  return state === "running" ? "stuck" : state === "waiting" ? "missed" : state;
}
