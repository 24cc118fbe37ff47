import { shellWord } from "../../core/text.ts";
import type { QueuedPrd, Reason, Warning, Wishes } from "../../generated/schemas.ts";
import type { Forecast } from "../../model/forecast.ts";
import type { Work } from "../../model/job.ts";
import { canStart, isClaim, isUnread, type Prd } from "../../model/prd.ts";
import type { Worker } from "../../model/worker.ts";
import type { Existing } from "../existing.ts";
import { type Claim, claimsIn } from "./claims.ts";
import { blockedReason, comingRun, isBuilt } from "./stacks.ts";
import { backlogOf, type Progress } from "./work.ts";

interface Facts extends Progress {
  /** Undefined for a PRD that has never run, which can only be built. */
  work?: Work;
  forecast: Forecast;
  claim: Claim;
  blocked?: Reason;
}

function finishedReason({ role, state }: Prd): Reason {
  const message = role === "closed" ? `It is finished: its state is ${state}` : "It is finished: no slice is open";
  return { code: "finished", message, fix: "Close or archive it. For more work on it, add a slice" };
}

/** Why no slice would run, where none would. `/afk-worker` is only warned about slices that wait. */
function idleReason({ prd, halts, forecast }: Facts, worker: Worker): Reason | undefined {
  const isTaken = prd.slices.some((slice) => worker.takes(slice));
  if (worker.own ? forecast.order.length > 0 : isTaken) return undefined;
  const code = "no-ready-slices";
  const asking = halts.flatMap(({ slice, answer }) => (slice && !answer ? slice.id : []));
  if (asking.length > 0)
    return {
      code,
      message: `It waits for an answer on slice ${asking.join(", ")}`,
      fix: `Answer it: afk answer ${shellWord(prd.id)}`,
    };
  const [warning] = isTaken ? forecast.warnings : [];
  if (warning) return { code, message: warning.message, fix: warning.fix };
  const fix = "Mark a slice as AFK and set it to ready-for-agent, or to your label for that";
  return { code, message: "No open slice is both AFK and ready for an agent", fix };
}

function* reasonsAgainst(facts: Facts, existing: Existing, worker: Worker): Generator<Reason> {
  const { prd, work, claim, blocked } = facts;
  if (isUnread(prd)) return yield* prd.problems;
  if (facts.finished) return yield finishedReason(prd);
  if (prd.widerLayout && !worker.own) {
    const fix = "Use a numbered folder with a PRD.md, or the built-in worker: afk setup --worker builtin";
    yield { code: "wrong-layout", message: `/afk-worker cannot take it: ${prd.widerLayout}`, fix };
  }
  if (prd.hold || (!isClaim(prd.role) && !canStart(prd, worker))) {
    yield {
      code: "not-tracking",
      message: prd.state ? `Its state is ${prd.hold ?? prd.state}` : "It has no status",
      fix: `When it is ready, set ${prd.where} to ${worker.startsFrom.join(" or ")}, or to your label for that`,
    };
  }
  const goesBack = work !== undefined && work.todo.length > 0;
  const isAsking = facts.halts.some(({ answer }) => !answer);
  const idle = goesBack || (work?.pull && !isAsking) ? undefined : idleReason(facts, worker);
  if (idle) yield idle;
  if (blocked) yield blocked;
  if (claim.kind === "held") yield claim.reason;
  const pull = work?.pull ? (goesBack ? undefined : work.pull) : existing.openPrs.get(prd.id);
  if (pull) yield { code: "open-pr", message: `Its PR #${pull.number} is open`, fix: `Merge or close ${pull.url}` };
  yield* prd.problems;
}

/** The ready slices that somebody's open PR closes. */
function inOtherPrs({ prd, work }: Facts, { delivered, claims }: Existing): Warning[] {
  if (claims !== "shared") return [];
  return (delivered?.pulls ?? []).flatMap((pull): Warning | [] => {
    const ids = prd.slices
      .filter(({ id, ready }) => ready && pull.closes.includes(Number(id)))
      .map(({ id }) => `#${id}`);
    if (ids.length === 0 || pull.state !== "open" || pull.number === work?.pull?.number) return [];
    const message = `The open PR #${pull.number} closes ${ids.join(", ")}`;
    return { code: "in-other-pr", message, where: pull.url, fix: "Merge or close that PR first" };
  });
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
  const queued = new Map<Prd, QueuedPrd>();

  function canStackOn(id: string): boolean {
    const base = existing.prds.find((prd) => prd.id === id);
    return (
      base !== undefined &&
      (isBuilt(id, backlog) || comingRun(id, existing.entries) !== undefined || describe(base).queueable)
    );
  }

  function describe(parent: Prd): QueuedPrd {
    const known = queued.get(parent);
    if (known) return known;
    const progress = backlog.progressOf(parent);
    const { prd, trail } = progress;
    const work = trail.runs.length > 0 ? backlog.workOf(parent, wishes[prd.id]?.note) : undefined;
    const kind = work?.kind ?? "build";
    // A follow-up's branch exists, so what once blocked it no longer matters.
    const blocked = kind === "build" ? blockedReason(prd, backlog, worker.own ? canStackOn : undefined) : undefined;
    const facts = { ...progress, work, blocked, forecast: worker.forecast(prd), claim: claimOn(parent) };
    const { order, waitsOn, warnings } = facts.forecast;
    const reasons = [...reasonsAgainst(facts, existing, worker)];
    const running = new Set(order);
    const result: QueuedPrd = {
      id: prd.id,
      title: prd.title,
      where: prd.where,
      state: prd.state,
      queueable: reasons.length === 0,
      kind,
      todo: work?.todo ?? [],
      after: kind === "build" && !blocked && prd.blockers.length > 0 ? backlog.basesOf(prd) : [],
      pr: work?.pull?.url,
      stale: facts.claim.kind === "stale" || facts.claim.kind === "abandoned",
      reasons,
      warnings: [...warnings, ...prd.warnings, ...inOtherPrs(facts, existing)],
      slices: prd.slices
        .filter((slice) => worker.takes(slice))
        .map((slice) => ({
          id: slice.id,
          title: slice.title,
          verifyAfter: slice.verifyAfter,
          runs: running.has(slice),
          waitsOn: waitsOn(slice),
        })),
    };
    queued.set(parent, result);
    return result;
  }

  return existing.prds.map(describe);
}
