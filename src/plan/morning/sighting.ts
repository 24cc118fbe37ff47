// A run's state once its runner and its branch have been heard, and why it is so.
import type { State } from "../../generated/schemas.ts";
import { type Entry, workerStarted } from "../../model/entry.ts";
import { rulesFor } from "../../runners/registry.ts";
import type { Delivery, RunFacts, Sighting } from "./facts.ts";
import { isEmptySuccess, runState } from "./state.ts";

export const isLocal = ({ trigger = "" }: Entry): boolean => rulesFor(trigger).name === "local";

/** A local run starts late after a sleep and waits out a usage limit, so the hours since its slot prove nothing. */
function localState(entry: Entry, { state, closes }: Sighting, now: number): State | undefined {
  if (state === "running" || state === "paused") return "running";
  if (entry.phase !== "scheduled") return undefined;
  if (state === "armed" || state === "dead") return now < (closes ?? Infinity) ? "waiting" : "missed";
  return undefined;
}

export function stateOf(entry: Entry, sighting: Sighting | undefined, delivery: Delivery, now: number): State {
  const state = runState(entry, now);
  if (isEmptySuccess(entry) && delivery.branch) return "done";
  if (state === "done" && delivery.isEmpty) return "halted";
  if (!sighting || entry.reconciled) return state;
  const local = isLocal(entry) ? localState(entry, sighting, now) : undefined;
  if (local) return local;
  if (sighting.state !== "ended" && sighting.state !== "dead") return state;
  return state === "running" ? "stuck" : state === "waiting" ? "missed" : state;
}

function whyMissed({ entry, sighting }: RunFacts): string {
  if (entry.phase === "released" && !entry.listed) return "It was cancelled, but its routine may still be armed.";
  // Reconciling switches it off, so that is not why it did not start.
  if (entry.reconciled && sighting?.state === "off") return "It never started.";
  if (sighting?.unattended) return "afk work was not running, so nothing started it.";
  const isGivenUp = entry.phase !== "scheduled" && !entry.reconciled;
  const isTeammates = !entry.mine && !entry.reconciled && entry.bookedAt !== undefined;
  return [
    isGivenUp ? "Its claim was released with no result." : "No worker took the claim.",
    isTeammates ? "It is a teammate's booking." : sighting?.reason,
  ]
    .filter(Boolean)
    .join(" ");
}

function whyStuck({ entry, sighting }: RunFacts): string {
  if (entry.slot === undefined) return "Its entry has no slot.";
  if (entry.reconciled) return ["Its worker never reported an end.", sighting?.reason].filter(Boolean).join(" ");
  if (sighting?.state === "dead" || sighting?.state === "ended")
    return sighting.reason ?? "Its worker has ended, and reported no result.";
  const silent = "Its worker started and has not reported an end, 6 hours after the slot.";
  return sighting?.state === "running" && sighting.reason ? `${silent} ${sighting.reason}` : silent;
}

export function reasonOf(facts: RunFacts): string | undefined {
  const { entry, state, sighting } = facts;
  if (state === "unknown") return "Its result is on GitHub, which was not asked.";
  if (entry.missed) return entry.missed;
  if (state === "missed") return whyMissed(facts);
  if (entry.phase === "ended") {
    const isEmpty = state === "halted" && entry.outcome?.startsWith("success");
    return isEmpty ? "It reported success, but left no PR and no commit." : undefined;
  }
  if (state === "stuck") return whyStuck(facts);
  // The end of a healthy routine's log is no reason for anything.
  return sighting?.state === "gone" || (workerStarted(entry) && !isLocal(entry)) ? undefined : sighting?.reason;
}
