import { oneLine, shellWord } from "../../core/text.ts";
import { iso } from "../../core/time.ts";
import type { Run } from "../../generated/schemas.ts";
import type { Entry } from "../../model/entry.ts";
import type { Prd } from "../../model/prd.ts";
import type { CiResult, Pull } from "../../model/pull.ts";
import { rulesFor } from "../../runners/registry.ts";
import { attentionOf } from "./attention.ts";
import { pullNumber } from "./names.ts";

/** All that is known about one run. */
export interface RunFacts {
  entry: Entry;
  state: Run["state"];
  prd?: Prd;
  pull?: Pull;
  ci?: CiResult;
  /** Why the service says that it was missed. */
  verdict?: string;
}

function prOf({ entry, state, pull, ci }: RunFacts): Run["pr"] {
  if (pull) return { url: pull.url, state: pull.state, ci: ci ?? "unknown" };
  if (entry.pr && pullNumber(entry.pr) !== undefined) return { url: entry.pr, state: "unknown", ci: "unknown" };
  return state === "done" && entry.pr ? { url: entry.pr, state: "branch", ci: "none" } : undefined;
}

function reasonOf({ entry, state, verdict }: RunFacts): string | undefined {
  if (state === "unknown") return "Its result is on GitHub, which was not asked.";
  if (verdict && (state === "running" || state === "stuck")) return verdict;
  if (entry.missed) return entry.missed;
  if (state === "stuck" && entry.phase !== "ended") {
    return entry.slot === undefined
      ? "Its entry has no slot."
      : "Its worker started and has not reported an end, 6 hours after the slot.";
  }
  if (state !== "missed") return undefined;
  if (entry.phase === "released" && !entry.listed) return "It was cancelled, but its routine may still be armed.";
  const own = entry.phase === "scheduled" ? "No worker took the claim." : "Its claim was released with no result.";
  return [own, entry.mine ? verdict : "It is a teammate's booking."].filter(Boolean).join(" ");
}

function nextOf({ entry, state, prd, pull }: RunFacts): string | undefined {
  const release = `afk release ${shellWord(entry.id)}`;
  if (state === "waiting" || state === "running") return undefined;
  if (state === "unknown") return "afk status";
  if (entry.reconciled) {
    if (state === "stuck" && prd?.role === "in-progress") return release;
    return pull?.state === "open" ? `gh pr checkout ${pull.number}` : undefined;
  }
  if (state === "stuck" && entry.phase !== "ended") return release;
  return state === "missed" && !entry.mine ? undefined : "afk reconcile";
}

export function describeRun(facts: RunFacts): Run {
  const { entry, state, prd } = facts;
  const pr = prOf(facts);
  return {
    night: entry.night,
    prd: entry.id,
    title: oneLine(prd?.title ?? entry.title),
    slot: entry.slot === undefined ? null : iso(entry.slot),
    state,
    attention: attentionOf({ state, pr }, facts),
    reconciled: entry.reconciled,
    outcome: entry.outcome,
    routine: entry.trigger && rulesFor(entry.trigger).url(entry.trigger),
    pr,
    rca: entry.rca,
    reason: reasonOf(facts),
    next: nextOf(facts),
  };
}
