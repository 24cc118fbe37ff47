import type { QueuedPrd, Reason } from "../../generated/schemas.ts";
import { canStart, isClaim, isUnread, type Prd } from "../../model/prd.ts";
import type { Worker } from "../../model/worker.ts";
import type { Existing } from "../existing.ts";
import { type Claim, claimsIn } from "./claims.ts";

function* reasonsAgainst(prd: Prd, claim: Claim, existing: Existing, worker: Worker): Generator<Reason> {
  if (isUnread(prd)) return yield* prd.problems;
  if (prd.widerLayout && !worker.own) {
    const fix = "Use a numbered folder with a PRD.md, or the built-in worker: afk setup --worker builtin";
    yield { code: "wrong-layout", message: `/afk-worker cannot take it: ${prd.widerLayout}`, fix };
  }
  if (!isClaim(prd.role) && !canStart(prd, worker)) {
    yield {
      code: "not-tracking",
      message: prd.state ? `Its state is ${prd.state}` : "It has no status",
      fix: `When it is ready, set ${prd.where} to ${worker.startsFrom.join(" or ")}, or to your label for that`,
    };
  }
  if (!prd.slices.some((slice) => worker.takes(slice))) {
    const fix = "Mark a slice as AFK and set it to ready-for-agent, or to your label for that";
    yield { code: "no-ready-slices", message: "No open slice is both AFK and ready for an agent", fix };
  }
  if (claim.kind === "held") yield claim.reason;
  const pull = existing.openPrs.get(prd.id);
  if (pull) yield { code: "open-pr", message: `Its PR #${pull.number} is open`, fix: `Merge or close ${pull.url}` };
  yield* prd.problems;
}

/** Every PRD, with its ready slices and whatever keeps it out of the queue. */
export function buildQueue(existing: Existing, worker: Worker, now: number): QueuedPrd[] {
  const claimOn = claimsIn(existing, now);
  return existing.prds.map((prd) => {
    const claim = claimOn(prd);
    const reasons = [...reasonsAgainst(prd, claim, existing, worker)];
    const { order, waitsOn, warnings } = worker.forecast(prd);
    const running = new Set(order);
    return {
      id: prd.id,
      title: prd.title,
      where: prd.where,
      state: prd.state,
      queueable: reasons.length === 0,
      stale: claim.kind === "stale" || claim.kind === "abandoned",
      reasons,
      warnings: prd.warnings?.length ? [...warnings, ...prd.warnings] : warnings,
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
  });
}
