// One whole local run, from taking the claim to recording the outcome. Every step can be repeated after a kill.

import { mkdirSync } from "node:fs";
import { quoted } from "../core/text.ts";
import type { LocalRequest } from "../generated/schemas.ts";
import { NotStartable } from "../model/job.ts";
import { entryIn, isHeld, recordMiss, recordResult, showOnIssue, takeClaim } from "./claim.ts";
import type { Context, Run } from "./context.ts";
import { type Delivery, deliver } from "./deliver.ts";
import { endOf } from "./ending.ts";
import { clearClones, enter } from "./enter.ts";
import { type Stop, stopOf } from "./halt.ts";
import { type Log, openLog } from "./log.ts";
import { endNotice, stateNotice } from "./notices.ts";
import type { EndedRun, RunEnd, RunPorts } from "./ports.ts";
import { progressSaver, type RunProgress, readProgress, unpushedClone } from "./progress.ts";
import { forOthers } from "./secrets.ts";
import { doSteps } from "./steps/steps.ts";
import { type Retry, retrier, watchForHalt } from "./waiting.ts";

/** Whatever goes wrong here ends in a result, since the claim has been taken. */
async function carryOut(context: Context): Promise<EndedRun> {
  const { progress, log, signal } = context;
  let run: Run | undefined;
  let stop: Stop | undefined;
  try {
    // A run that was killed while it waited for CI may go on only after a person has merged its PR.
    const { shown } = progress;
    const now = shown && (await context.retry(() => context.ports.pulls.get(shown.pull.number)));
    if (shown && now?.state === "merged") return endOf(context, shown.assessment.stop, shown);
    run = await enter(context);
    if (run.branch !== progress.work.branch) await takeClaim(context);
    await doSteps(run);
  } catch (error) {
    // Ctrl-C also reaches git, whose failure is then not the cause.
    stop = stopOf(signal.aborted ? signal.reason : error);
    log.step(`halted: ${stop.reason}`);
    if (stop.cause === "error") log.detail(stop.output ?? "");
  }
  const delivery: Delivery = run ? await deliver(run, stop) : { problem: progress.head ? stop : undefined };
  return endOf(context, stop, delivery);
}

async function finish(context: Context): Promise<EndedRun> {
  const { ports, progress, log } = context;
  if (!progress.end)
    await showOnIssue(context, { state: "in-progress", notice: stateNotice("afk is working on this.") });
  const end = progress.end ?? (await carryOut(context));
  // Where origin is down, the record fails too, and the next call should try to deliver again.
  if (end.result.cause !== "not-delivered") progress.end = end;
  context.save();
  await clearClones(ports.folder, end.kept);
  await showOnIssue(context, { state: "released", notice: endNotice(progress.work.prd, end.result) });
  await recordResult(context, end.result);
  progress.end = end;
  context.save();
  return told(end, log);
}

/** Reads what the run is to do. It is not to start where the ledger or the tracker no longer allows it. */
async function begin(request: LocalRequest, ports: RunPorts, retry: Retry): Promise<RunProgress | RunEnd> {
  const booking = { request, ports };
  // Taking the claim looks at the ledger anew, so only a refusal needs a fetch here.
  const known = entryIn(await retry(() => ports.ledger.read()), booking);
  const entry = isHeld(known) ? known : entryIn(await retry(() => ports.ledger.refresh()), booking);
  if (entry?.missed) return missed(request, entry.missed);
  if (!isHeld(entry)) return notOurs(request);
  try {
    const work = await retry(ports.readWork);
    // An earlier job of this run has noted these, on a machine that is gone.
    if (entry.doubts) work.doubts = entry.doubts;
    return { version: 1, work, startedAt: ports.clock.now(), tasks: [], usage: { ...ports.spent } };
  } catch (error) {
    if (!(error instanceof NotStartable)) throw error;
    const reason = await retry(() => recordMiss(booking, error));
    return reason ? missed(request, reason) : notOurs(request);
  }
}

const missed = ({ prd }: LocalRequest, reason: string): RunEnd => ({
  kind: "missed",
  summary: `${prd} did not start. ${reason}`,
});

const notOurs = ({ prd }: LocalRequest): RunEnd => ({
  kind: "not-ours",
  summary: `${prd} did not run, since its booking has been released or replaced.`,
});

function told<T extends RunEnd>(end: T, log: Log): T {
  log.note(end.summary);
  return end;
}

/** It throws only where the claim cannot be taken or the outcome cannot be recorded. Call it again to go on. */
export async function runJob(request: LocalRequest, ports: RunPorts): Promise<RunEnd> {
  const { folder, clock } = ports;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const log = openLog(ports, request.timezone);
  const retry = retrier(ports, request.closes ? "booked" : "attended", log.step);
  const earlier = readProgress(folder);
  await clearClones(folder, earlier && unpushedClone(earlier));

  const progress = earlier ?? (await begin(request, ports, retry));
  if ("kind" in progress) return told(progress, log);
  const { kind, prd } = progress.work;
  log.step(`${earlier ? "going on with" : kind === "build" ? "starting" : "going back to"} ${quoted(prd.title)}`);

  const halts = watchForHalt(ports.signal, request.closes ? Date.parse(request.closes) : undefined, clock);
  const context: Context = {
    request,
    ports,
    log,
    retry,
    signal: halts.signal,
    progress,
    save: progressSaver(folder, progress),
    forOthers: (text) => forOthers(text, { clone: progress.clone, folder }),
  };
  try {
    context.save();
    return progress.end || (await takeClaim(context)) ? await finish(context) : told(notOurs(request), log);
  } finally {
    halts.close();
  }
}
