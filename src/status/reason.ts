// Why a run has no result, or what it waits for.

import { joined } from "../core/text.ts";
import { succeeded } from "../history/state.ts";
import { workerStarted } from "../model/entry.ts";
import { runnerFor } from "../runners/index.ts";
import type { RunFacts } from "./facts.ts";

function whyMissed({ entry, observation }: RunFacts): string {
  if (entry.phase === "released" && !entry.listed) return "It was cancelled, but its routine may still be armed.";
  // Reconciling switched the trigger off, so "off" is not the reason why it did not start.
  if (entry.reconciled && observation?.state === "off") return "It never started.";
  if (entry.hasUnknownRunner) return `It never started. This afk does not have its runner, ${entry.runner}.`;
  if (observation?.unattended) return `Nothing started it: ${runnerFor(entry.trigger).words.unattended?.why}.`;
  // Once the claim is cleared, nothing shows whether a worker had taken it.
  if (entry.reconciled) return joined(" ", ["It left no result.", observation?.reason]);
  return joined(" ", [
    entry.phase === "scheduled" ? "No worker took the claim." : "Its claim was released with no result.",
    !entry.mine && entry.bookedAt !== undefined ? "It is a teammate's booking." : observation?.reason,
  ]);
}

function whyStuck({ entry, observation }: RunFacts, now: number): string {
  if (entry.slot === undefined) return "Its entry has no slot.";
  if (entry.reconciled) return joined(" ", ["Its worker never reported an end.", observation?.reason]);
  if (observation?.unattended && now >= (observation.closes ?? Infinity))
    return "Its process has died, and its window has closed. `afk work` records what it had finished.";
  if (observation?.state === "dead" || observation?.state === "ended")
    return observation.reason ?? "Its worker has ended, and reported no result.";
  const silent = `Its worker started and has not reported an end, ${entry.closes ? "although its window has closed" : "6 hours after the slot"}.`;
  return joined(" ", [silent, observation?.state === "running" ? observation.reason : undefined]);
}

export function reasonOf(facts: RunFacts, now: number): string | undefined {
  const { entry, state, observation } = facts;
  if (state === "unknown") return "Its result is on GitHub, which was not asked.";
  if (facts.isStale) return "It had no result when the ledger was last fetched.";
  if (entry.missed) return entry.missed;
  if (state === "missed") return whyMissed(facts);
  if (entry.phase === "ended") {
    const isEmpty = state === "halted" && succeeded(entry);
    return isEmpty ? "It reported success, but left no PR and no commit." : undefined;
  }
  if (state === "stuck") return whyStuck(facts, now);
  // Of a cloud worker that is running well, the service gives only the end of the log, which explains nothing.
  const isCloudWorker = workerStarted(entry) && !runnerFor(entry.trigger).traits.ownRun;
  return observation?.state === "gone" || isCloudWorker ? undefined : observation?.reason;
}
