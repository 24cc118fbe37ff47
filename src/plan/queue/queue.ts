import { memo } from "../../core/memo.ts";
import { shellWord } from "../../core/text.ts";
import type { QueuedPrd, QueuedSlice, Warning, Wishes } from "../../generated/schemas.ts";
import type { Prd } from "../../model/prd.ts";
import type { Worker } from "../../model/worker.ts";
import type { Existing } from "../existing.ts";
import { claimsIn } from "./claims.ts";
import { type QueueFacts, reasonsAgainst } from "./reasons.ts";
import { blockedReason, buildsSlices, comingRun, isBuilt, waitsForAnswer } from "./stacks.ts";
import { backlogOf } from "./work.ts";

/** The ready slices that somebody's open PR closes. */
function inOtherPrs({ progress: { prd }, work, existing: { delivered } }: QueueFacts): Warning[] {
  return (delivered?.pulls ?? []).flatMap((pull): Warning | [] => {
    if (pull.closes.length === 0 || pull.state !== "open" || pull.number === work?.pull?.number) return [];
    const issues = prd.slices.flatMap(({ issue, ready }) =>
      ready && issue && pull.closes.includes(issue) ? issue : [],
    );
    if (issues.length === 0) return [];
    const message = `The open PR #${pull.number} closes #${issues.join(", #")}`;
    return { code: "in-other-pr", message, where: pull.url, fix: "Merge or close that PR first" };
  });
}

/** To the forecast, a slice that waits for an answer is just not ready. Its warning is reworded to say what helps. */
function forecastWarnings({ progress: { prd, halts }, forecast }: QueueFacts): Warning[] {
  return forecast.warnings.map((warning) => {
    const { slice } = halts.find(({ slice, answer }) => !answer && slice?.where === warning.where) ?? {};
    if (!slice || (warning.code !== "partial" && warning.code !== "nothing-runnable")) return warning;
    const message = `Slice ${slice.id} waits for an answer, and other slices wait for it`;
    return { ...warning, message, fix: `Answer it: afk answer ${shellWord(prd.id)} ${shellWord(slice.id)}` };
  });
}

/** A spec with work on a branch is not abandoned. After a run, a warning about ticked boxes would be about afk's ticks. */
function trackerWarnings({ progress: { prd }, work }: QueueFacts): Warning[] {
  if (!work) return [...prd.warnings, ...(prd.warningsUntilRun ?? [])];
  return prd.warnings.filter(({ code }) => code !== "looks-abandoned" || work.kind === "build");
}

function takenSlices({ progress: { prd }, forecast: { order, waitsOn }, worker }: QueueFacts): QueuedSlice[] {
  const taken = prd.slices.filter((slice) => worker.takes(slice));
  const running = order.length < taken.length ? new Set(order) : undefined;
  return taken.map((slice) => ({
    id: slice.id,
    title: slice.title,
    verifyAfter: slice.verifyAfter,
    runs: running?.has(slice) ?? true,
    waitsOn: waitsOn(slice),
  }));
}

/** Every PRD, with its ready slices and whatever keeps it out of the queue. `wishes` are the selection's, by id. */
export function buildQueue(
  existing: Existing,
  worker: Worker,
  now: number,
  wishes: Record<string, Wishes> = {},
): QueuedPrd[] {
  const backlog = backlogOf(existing, worker);
  const claimOn = claimsIn(existing, now, worker.own && existing.delivered !== undefined);
  const wouldBuild = memo((parent: Prd): boolean => {
    const { queueable, todo } = describe(parent);
    return queueable && buildsSlices(todo);
  });

  /** Whether the PRD has a finished branch, or will have one after its next run. */
  function canStackOn(id: string): boolean {
    const parent = existing.prds.find((prd) => prd.id === id);
    if (!parent || waitsForAnswer(id, backlog)) return false;
    return isBuilt(id, backlog) || comingRun(id, existing.entries) !== undefined || wouldBuild(parent);
  }

  function factsOf(parent: Prd): QueueFacts {
    const progress = backlog.progressOf(parent);
    const { prd, history } = progress;
    const work = history.runs.length > 0 ? backlog.workOf(parent, wishes[prd.id]?.note) : undefined;
    // A follow-up's branch exists, so what once blocked it no longer matters.
    const blocked =
      work?.kind === "follow-up" ? undefined : blockedReason(prd, backlog, worker.own ? canStackOn : undefined);
    return { existing, worker, progress, work, blocked, forecast: worker.forecast(prd), claim: claimOn(parent) };
  }

  function describe(parent: Prd): QueuedPrd {
    const facts = factsOf(parent);
    const { work, blocked, claim } = facts;
    const kind = work?.kind ?? "build";
    const reasons = reasonsAgainst(facts);
    return {
      id: parent.id,
      title: parent.title,
      where: parent.where,
      state: parent.state,
      queueable: reasons.length === 0,
      kind,
      todo: work?.todo ?? [],
      after: kind === "build" && !blocked ? backlog.basesOf(parent) : [],
      pr: work?.pull?.url,
      stale: claim.kind === "stale" || claim.kind === "abandoned",
      reasons,
      warnings: [...forecastWarnings(facts), ...trackerWarnings(facts), ...inOtherPrs(facts)],
      slices: takenSlices(facts),
    };
  }

  return existing.prds.map(describe);
}
