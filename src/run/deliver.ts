// Brings a run's work to origin and to its one PR, however the run ended.
import type { Pull } from "../model/pull.ts";
import { type Assessment, assess, isComplete } from "./assessment.ts";
import { sortChange } from "./change/sorted.ts";
import { contains, fetchBranches, mergeBase } from "./clone/branches.ts";
import type { Run } from "./context.ts";
import { Halt, type Stop, stopOf } from "./halt.ts";
import { judgementOf } from "./judgement.ts";
import { bodyOf, commentOf, titleOf } from "./pull/body.ts";
import { evidenceOf } from "./pull/evidence.ts";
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

async function describe(run: Run, assessment: Assessment, existing?: string): Promise<string> {
  const { clone, head, base } = run;
  const judged = judgementOf(run) && run.change;
  const change = judged ?? (await sortChange(run, (await mergeBase(clone, head, base.tip)) ?? head, head));
  return bodyOf(run, assessment, await evidenceOf(run, change), existing);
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
    const [title, body] = [titleOf(run, isPartial, pull.title), await describe(run, assessment, pull.body)];
    pull = await pullWriter.update(pull, { base: base.branch, title, body });
    // A person may have marked a partial PR as ready. That holds unless this run has doubts, or could not check it.
    const isUnsure = Boolean(assessment.doubts?.length) || (run.request.settings.check !== null && !assessment.checked);
    if (pull.draft ? !draft : isUnsure) pull = await pullWriter.setDraft(pull, draft);
  }
  progress.pull = pull.number;
  run.save();
  log.step(`its PR is ${pull.url}${pull.draft ? " (a draft)" : ""}`);

  const hasNews = progress.tasks.length > 0 || assessment.stop?.cause === "red-at-start";
  if (pull.number === progress.work.pull?.number && hasNews)
    await pullWriter.comment(pull, commentOf(run, assessment), ports.trigger);
  return pull;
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
}

/** It never throws. */
export async function deliver(run: Run, stop: Stop | undefined): Promise<Delivery> {
  const { clone, retry } = run;
  let problem: Stop | undefined;
  await retry(() => publish(run, false)).catch((error) => {
    problem = told(run, error);
  });
  try {
    if (problem) await fallBackToOrigin(run);
    if (await contains(clone, run.base.tip, run.head)) return { problem };
    const assessment = assess(run, stop ?? problem);
    return { assessment, pull: await retry(() => writePull(run, assessment)), problem };
  } catch (error) {
    return { problem: problem ?? told(run, error) };
  }
}
