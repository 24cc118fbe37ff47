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

const joined = (...sentences: (string | undefined)[]): string => sentences.filter(Boolean).join(" ");

function whyMissed({ entry, sighting }: RunFacts): string {
  if (entry.phase === "released" && !entry.listed) return "It was cancelled, but its routine may still be armed.";
  // Reconciling switches it off, so that is not why it did not start.
  if (entry.reconciled && sighting?.state === "off") return "It never started.";
  if (sighting?.unattended) return "afk work was not running, so nothing started it.";
  // Once the claim is cleared, nothing shows whether a worker had taken it.
  if (entry.reconciled) return joined("It left no result.", sighting?.reason);
  return joined(
    entry.phase === "scheduled" ? "No worker took the claim." : "Its claim was released with no result.",
    !entry.mine && entry.bookedAt !== undefined ? "It is a teammate's booking." : sighting?.reason,
  );
}

function whyStuck({ entry, sighting }: RunFacts, now: number): string {
  if (entry.slot === undefined) return "Its entry has no slot.";
  if (entry.reconciled) return joined("Its worker never reported an end.", sighting?.reason);
  if (sighting?.unattended && now >= (sighting.closes ?? Infinity))
    return "Its process has died, and its window has closed. `afk work` records what it had finished.";
  if (sighting?.state === "dead" || sighting?.state === "ended")
    return sighting.reason ?? "Its worker has ended, and reported no result.";
  const silent = "Its worker started and has not reported an end, 6 hours after the slot.";
  return joined(silent, sighting?.state === "running" ? sighting.reason : undefined);
}

export function reasonOf(facts: RunFacts, now: number): string | undefined {
  const { entry, state, sighting } = facts;
  if (state === "unknown") return "Its result is on GitHub, which was not asked.";
  if (facts.isStale) return "It had no result when the ledger was last fetched.";
  if (entry.missed) return entry.missed;
  if (state === "missed") return whyMissed(facts);
  if (entry.phase === "ended") {
    const isEmpty = state === "halted" && entry.outcome?.startsWith("success");
    return isEmpty ? "It reported success, but left no PR and no commit." : undefined;
  }
  if (state === "stuck") return whyStuck(facts, now);
  // The end of a healthy routine's log is no reason for anything.
  return sighting?.state === "gone" || (workerStarted(entry) && !isLocal(entry)) ? undefined : sighting?.reason;
}
