// Brings a run's work to origin and to its one PR, however the run ended.
import { digest } from "../core/digest.ts";
import type { Pull } from "../model/pull.ts";
import { type Assessment, assess, isComplete } from "./assessment.ts";
import { sortChange } from "./change/sorted.ts";
import { contains, fetchBranches, mergeBase } from "./clone/branches.ts";
import type { Run } from "./context.ts";
import { Halt, type Stop, stopOf } from "./halt.ts";
import { judgementOf } from "./judgement.ts";
import type { TaskResult } from "./progress.ts";
import { bodyOf, commentOf, keptOut, titleOf } from "./pull/body.ts";
import { evidenceOf } from "./pull/evidence.ts";
import { replyInThreads } from "./pull/replies.ts";
import { slicesOn } from "./steps/head.ts";
import { publish } from "./steps/publish.ts";

export interface Delivery {
  /** Both are missing where no PR has the work. */
  pull?: Pull;
  assessment?: Assessment;
  /** Why the work is not all on origin and in a PR. */
  problem?: Stop;
}

/** The branch's open PR. One that a person has closed or merged during the run is not replaced by a second. */
async function openPull({ ports, progress, branch }: Run): Promise<Pull | undefined> {
  const known = progress.pull ?? progress.work.pull?.number;
  const pulls = await ports.pulls.onBranch(branch);
  const open = pulls.find(({ state }) => state === "open");
  const ended = pulls.find(({ number }) => number === known);
  if (open || !ended) return open;
  throw new Halt({ cause: "not-delivered", reason: `Its PR, ${ended.url}, was ${ended.state} during the run.` });
}

async function describe(run: Run, assessment: Assessment, pull?: Pull): Promise<string> {
  const { clone, head, base } = run;
  const judged = judgementOf(run) && run.change;
  const change = judged ?? (await sortChange(run, (await mergeBase(clone, head, base.tip)) ?? head, head));
  return bodyOf(run, assessment, await evidenceOf(run, change), pull);
}

async function writePull(run: Run, assessment: Assessment): Promise<Pull> {
  const { ports, progress, branch, base, log } = run;
  const { pullWriter } = ports;
  const isPartial = assessment.left.length > 0;
  const draft = !isComplete(run, assessment);

  let pull = await openPull(run);
  if (!pull) {
    const [title, body] = [titleOf(run, isPartial), await describe(run, assessment)];
    pull = await pullWriter.open({ branch, base: base.branch, title, body, draft });
  } else if (progress.head || assessment.judgement) {
    // A follow-up that neither changed nor judged the branch leaves the earlier evidence standing.
    const [title, body] = [titleOf(run, isPartial, pull), await describe(run, assessment, pull)];
    for (const part of keptOut(run, pull))
      log.step(`the agent's new ${part} is left out, since somebody has edited the PR's`);
    pull = await pullWriter.update(pull, { base: base.branch, title, body });
    // A person may have marked a partial PR as ready. That holds unless this run has doubts, or could not check it.
    const isUnsure = Boolean(assessment.doubts?.length) || (run.request.settings.check !== null && !assessment.checked);
    if (pull.draft ? !draft : isUnsure) pull = await pullWriter.setDraft(pull, draft);
  }
  progress.pull = pull.number;
  run.save();
  log.step(`its PR is ${pull.url}${pull.draft ? " (a draft)" : ""}`);
  return pull;
}

/** Writes the PR and the replies for the commits on origin. A PR that says all this already is left as people have made it. */
export async function showWork(run: Run, stop: Stop | undefined): Promise<Delivery> {
  const { clone, progress, retry } = run;
  if (await contains(clone, run.base.tip, run.head)) return {};
  const assessment = assess(run, stop);
  const said = digest(JSON.stringify([assessment, progress.tasks]));
  if (progress.shown?.digest === said) return { assessment, pull: progress.shown.pull };
  const pull = await retry(() => writePull(run, assessment));
  await retry(() => replyInThreads(run, pull));
  progress.shown = { pull, assessment, digest: said };
  run.save();
  return { assessment, pull };
}

/** One comment for all that the run did to a PR which people could already see. */
async function comment(run: Run, pull: Pull, assessment: Assessment): Promise<void> {
  const { progress, ports } = run;
  const isFollowUp = pull.number === progress.work.pull?.number;
  const tasks = progress.tasks.filter(({ round }) => isFollowUp || round);
  if (tasks.length > 0 || (isFollowUp && assessment.stop?.cause === "red-at-start"))
    await ports.pullWriter.comment(
      pull,
      commentOf({ ...run, progress: { ...progress, tasks } }, assessment),
      ports.trigger,
    );
}

function told({ log }: Run, error: unknown): Stop {
  const problem = stopOf(error);
  log.step(`not delivered: ${problem.reason}`);
  log.detail(problem.output ?? "");
  return problem;
}

/** Where the last commits cannot be pushed, the PR is of those that origin has. */
async function fallBackToOrigin(run: Run): Promise<void> {
  const { clone, progress, branch, base } = run;
  const tip = progress.onOrigin && (await fetchBranches(clone)).tips.get(branch);
  run.head = tip || base.tip;
  run.built = await slicesOn(run, run.head);
  // No reply may say that a review is dealt with while its commit is not on origin, and the next run must be given it again.
  const kept: TaskResult[] = [];
  for (const task of progress.tasks)
    if (task.slice !== undefined || !task.commit || (await contains(clone, run.head, task.commit))) kept.push(task);
  progress.tasks = kept;
}

/** It never throws. */
export async function deliver(run: Run, stop: Stop | undefined): Promise<Delivery> {
  const { retry } = run;
  let problem: Stop | undefined;
  await retry(() => publish(run, false)).catch((error) => {
    problem = told(run, error);
  });
  try {
    if (problem) await fallBackToOrigin(run);
    const { pull, assessment } = await showWork(run, stop ?? problem);
    if (pull && assessment) await retry(() => comment(run, pull, assessment));
    return { pull, assessment, problem };
  } catch (error) {
    return { problem: problem ?? told(run, error) };
  }
}
