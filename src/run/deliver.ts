// Brings a run's work to origin and to its one PR, however the run ended.
import type { Pull } from "../model/pull.ts";
import { contains } from "./clone/branches.ts";
import { type BuiltSlice, builtSlices } from "./clone/commits.ts";
import type { Run } from "./context.ts";
import { isComplete, slicesLeft } from "./ending.ts";
import { Halt, type Stop, stopOf } from "./halt.ts";
import { type Account, bodyOf, commentOf, titleOf } from "./pull/body.ts";
import { evidenceOf } from "./pull/evidence.ts";
import { publish } from "./steps/publish.ts";

export interface Delivery {
  /** The slices that the PR has. */
  built: BuiltSlice[];
  pull?: Pull;
  /** The commit that was delivered. */
  head?: string;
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

async function writePull(run: Run, account: Account): Promise<Pull> {
  const { ports, progress, branch, base, head, log } = run;
  const { pullWriter } = ports;
  const { prd } = progress.work;
  const isPartial = account.left.length > 0;
  const draft = !isComplete(run, account);

  let pull = await openPull(run);
  if (!pull) {
    pull = await pullWriter.open({
      branch,
      base: base.branch,
      title: titleOf(prd, isPartial),
      body: bodyOf(run, account),
      draft,
    });
  } else if (progress.head || progress.checked === head) {
    // A follow-up that neither changed nor checked the branch leaves the earlier evidence standing.
    const changes = {
      base: base.branch,
      title: titleOf(prd, isPartial, pull.title),
      body: bodyOf(run, account, pull.body),
    };
    pull = await pullWriter.update(pull, changes);
    // A person may have marked a partial PR as ready. That holds unless the check fails on what this run pushed.
    const isUnchecked = run.request.settings.check !== null && progress.checked !== head;
    if (pull.draft ? !draft : isUnchecked) pull = await pullWriter.setDraft(pull, draft);
  }
  progress.pull = pull.number;
  run.save();
  log.step(`its PR is ${pull.url}${pull.draft ? " (a draft)" : ""}`);

  const hasNews = progress.tasks.length > 0 || account.stop?.cause === "red-at-start";
  if (pull.number === progress.work.pull?.number && hasNews)
    await pullWriter.comment(pull, commentOf(run, account), ports.trigger);
  return pull;
}

/** It never throws. */
export async function deliver(run: Run, stop: Stop | undefined): Promise<Delivery> {
  const { clone, progress, retry, log } = run;
  try {
    await retry(() => publish(run, false));
    const { head, base } = run;
    if (await contains(clone, base.tip, head)) return { built: [] };
    const [built, evidence] = await Promise.all([
      builtSlices(clone, progress.work.prd.id, head, base.tip),
      evidenceOf(run),
    ]);
    const account = { head, built, left: slicesLeft(run, built), stop, evidence };
    return { built, head, pull: await retry(() => writePull(run, account)) };
  } catch (error) {
    const problem = stopOf(error);
    log.step(`not delivered: ${problem.reason}`);
    log.detail(problem.output ?? "");
    return { built: [], problem };
  }
}
