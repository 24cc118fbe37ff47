// What keeps a PRD out of the queue.
import { shellWord } from "../../core/text.ts";
import type { Reason } from "../../generated/schemas.ts";
import type { Forecast } from "../../model/forecast.ts";
import type { Work } from "../../model/job.ts";
import { canStart, isClaim, isOwnSlice, isUnread, type Prd } from "../../model/prd.ts";
import type { Pull } from "../../model/pull.ts";
import type { Worker } from "../../model/worker.ts";
import type { Existing } from "../existing.ts";
import type { Claim } from "./claims.ts";
import type { PrdProgress } from "./progress.ts";

export interface QueueFacts {
  existing: Existing;
  worker: Worker;
  progress: PrdProgress;
  /** Undefined for a PRD that has never run, which can only be built. */
  work?: Work;
  forecast: Forecast;
  claim: Claim;
  blocked?: Reason;
}

function finishedReason({ role, state }: Prd): Reason {
  const code = "finished";
  if (role === "closed")
    return {
      code,
      message: `It is finished: its state is ${state}`,
      fix: "For more work on it, reopen it and add a slice",
    };
  return {
    code,
    message: "It is finished: no slice is open",
    fix: "Close or archive it. For more work on it, add a slice",
  };
}

function layoutReason({ ownWorkersOnly, documents }: Prd, worker: Worker): Reason | undefined {
  if (!ownWorkersOnly || worker.own) return undefined;
  const fix = `Use ${documents ? "" : "a numbered folder with a PRD.md, or "}the built-in worker: afk setup --worker builtin`;
  return { code: "wrong-layout", message: `/afk-worker cannot take it: ${ownWorkersOnly}`, fix };
}

function stateReason({ prd, halts }: PrdProgress, worker: Worker): Reason | undefined {
  // The state of a PRD that is its own slice is that slice's, and an answer puts it back.
  if (prd.role === "needs-info" && isOwnSlice(prd) && halts.some(({ answer }) => !answer)) return undefined;
  if (!prd.hold && (isClaim(prd.role) || canStart(prd, worker))) return undefined;
  return {
    code: "not-tracking",
    message: prd.state ? `Its state is ${prd.hold ?? prd.state}` : "It has no status",
    fix: `When it is ready, set ${prd.where} to ${worker.startsFrom.join(" or ")}, or to your label for that`,
  };
}

/** Why no slice would run, where none would. `/afk-worker` is only warned about slices that wait. */
function idleReason({ progress: { prd, halts, history }, work, forecast, worker }: QueueFacts): Reason | undefined {
  const isTaken = () => prd.slices.some((slice) => worker.takes(slice));
  if (work?.todo.length || (worker.own ? forecast.order.length > 0 : isTaken())) return undefined;
  const code = "no-ready-slices";
  const asking = halts.filter(({ answer }) => !answer);
  if (asking.length > 0) {
    const ids = asking.flatMap(({ slice }) => (slice && slice.id !== prd.id ? slice.id : []));
    const message = `It waits for an answer${ids.length > 0 ? ` on slice ${ids.join(", ")}` : ""}`;
    return { code, message, fix: `Answer it: afk answer ${shellWord(prd.id)}` };
  }
  if (work?.pull || history.mergedInto || (prd.hold && isOwnSlice(prd))) return undefined;
  if (prd.slices.length === 0) {
    const fix = `Add a slice${worker.own ? ", or set the PRD itself to ready-for-agent to run it as one job" : ""}`;
    return { code, message: "It has no slice", fix };
  }
  const [warning] = isTaken() ? forecast.warnings : [];
  if (warning) return { code, message: warning.message, fix: warning.fix };
  const fix = "Mark a slice as AFK and set it to ready-for-agent, or to your label for that";
  return { code, message: "No open slice is both AFK and ready for an agent", fix };
}

const openPr = ({ number, url }: Pull, more = "", fix = "Merge or close"): Reason => ({
  code: "open-pr",
  message: `Its PR #${number} is open${more}`,
  fix: `${fix} ${url}`,
});

/** An open PR keeps its PRD out, unless a follow-up has something to do on it. */
function pullReason({ progress: { prd, history }, work, forecast, existing }: QueueFacts): Reason | undefined {
  const { mergedInto, open } = history;
  if (!work?.pull) {
    const other = existing.openPrs.get(prd.id);
    if (other || !mergedInto || forecast.order.length > 0) return other && openPr(other);
    const message = `Its PR was merged into #${mergedInto.number}, which is open`;
    return { code: "open-pr", message, fix: `Merge or close ${mergedInto.url}` };
  }
  if (open?.beneath?.state === "closed")
    return openPr(work.pull, `, but #${open.beneath.number} beneath it was closed`, "To start afresh, close");
  if (work.todo.length > 0) return undefined;
  const { conflicts, failedChecks = [] } = existing.delivered?.states.get(work.pull.number) ?? {};
  const faults = [...(conflicts ? ["its conflict"] : []), ...failedChecks.map(({ name }) => `the check ${name}`)];
  if (faults.length === 0) return openPr(work.pull);
  return openPr(work.pull, `, and afk could not mend ${faults.join(" and ")}`, "Mend it by hand, or comment on");
}

export function reasonsAgainst(facts: QueueFacts): Reason[] {
  const { progress, claim, blocked, worker } = facts;
  const { prd } = progress;
  if (isUnread(prd)) return prd.problems;
  if (progress.finished) return [finishedReason(prd)];
  const reasons = [
    layoutReason(prd, worker),
    stateReason(progress, worker),
    idleReason(facts),
    blocked,
    claim.kind === "held" ? claim.reason : undefined,
    pullReason(facts),
  ].filter((reason) => reason !== undefined);
  // Where the tracker gives a reason of the same kind, that one has the fix that fits its files.
  const isToldByTracker = ({ code }: Reason) => prd.problems.some((own) => own.code === code);
  return [...reasons.filter((reason) => !isToldByTracker(reason)), ...prd.problems];
}
