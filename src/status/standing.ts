// What a run needs now, and how urgently.
import { MINUTE } from "../core/time.ts";
import type { ShownRun, Standing } from "../generated/schemas.ts";
import { asksSomething } from "../history/gist.ts";
import { STANDINGS } from "../model/standing.ts";
import type { RunFacts } from "./facts.ts";

const ORDER = Object.keys(STANDINGS);
/** What a run takes to get from its slot to its claim. */
const STARTING = 5 * MINUTE;

type DescribedRun = Pick<ShownRun, "pr" | "partial" | "attention" | "questions" | "checked" | "doubts"> & {
  isUnfinishedDraft: boolean;
};

function ofOpenPull(
  facts: RunFacts,
  { pr, partial, attention, checked, doubts, isUnfinishedDraft }: DescribedRun,
): Standing {
  // If the PR beneath is merged or closed, merging this one would not bring its work to the default branch.
  if (pr?.conflictsWithBase || (pr?.beneath && pr.beneath.state !== "open")) return "conflict";
  if (pr?.ci === "failed") return "red-ci";
  if (pr?.comments) return "review";
  if (partial) return "partial";
  if (doubts.length > 0) return "doubtful";
  if (pr?.changesRequestedBy?.length) return "review";
  if (["integration-review", "staging", "local-run"].includes(attention)) return "verify";
  if (isUnfinishedDraft || pr?.ci === "unknown" || !facts.verdicts) return "unverified";
  // A worker's word is no evidence. With no CI it takes afk's own check, which holds for one commit.
  if (pr?.ci === "none" && !checked) return "unverified";
  if (pr?.ci === "pending") return "ci-pending";
  if (pr?.blocked) return "blocked";
  return facts.after ? "behind" : "ready";
}

function ofLiveRun({ entry, state, observation }: RunFacts, now: number): Standing {
  if (state === "running") return observation?.state === "paused" ? "paused" : "running";
  return now > (entry.slot ?? now) + STARTING ? "late" : "booked";
}

const asks = ({ halts }: RunFacts, { questions }: DescribedRun): boolean =>
  halts.some(({ entry }) => entry.questions.length > 0) || questions.some(({ question }) => asksSomething(question));

export function standingOf(facts: RunFacts, run: DescribedRun, now: number): Standing {
  const { entry, state, observation, halts, finished, superseded, prd } = facts;
  const { pr, questions } = run;
  if (state === "unknown" || facts.isStale) return "unknown";
  if (observation?.unattended && state !== "missed") return "unattended";
  if (state === "waiting" || state === "running") return ofLiveRun(facts, now);

  const isOpen = pr?.state === "open";
  const isPutAway = entry.dismissed || finished || superseded;
  if (state === "stuck" && !isPutAway && (entry.phase === "ended" || !entry.reconciled)) return "stuck";
  if (questions.length > 0) return asks(facts, run) ? "question" : "halted";
  if (halts.length > 0 && !isPutAway) return "answered";
  if (state === "missed" && !(isOpen && entry.reconciled)) return finished ? "settled" : "missed";
  if (pr?.state === "merged" && facts.turnedDown) return isPutAway ? "closed" : "lost";
  if (pr?.state === "merged" || pr?.state === "closed") return pr.state;
  // No halt is left by here, so a person has dealt with the slices that the run named, if it named any.
  const isDealtWith = isPutAway || prd?.hold !== undefined || (entry.needsInfo.length > 0 && prd !== undefined);
  if (state !== "done" && !isDealtWith) return state === "stuck" ? "stuck" : "halted";
  if (isOpen) return ofOpenPull(facts, run);
  if (state === "done" && pr?.state === "unknown" && !finished) return "unknown";
  if (state === "done") return isPutAway || (entry.reconciled && !facts.branch) ? "settled" : "no-pr";
  return isPutAway || !facts.bookable ? "settled" : "answered";
}

export const byUrgency = (a: ShownRun, b: ShownRun): number =>
  ORDER.indexOf(a.standing) - ORDER.indexOf(b.standing) || (a.slot ?? a.night).localeCompare(b.slot ?? b.night);
