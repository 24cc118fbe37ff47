// Other commits come into the run's branch by a merge, so nothing on it is ever rewritten.
import { contains, fetchCommit, mergeBase } from "../clone/branches.ts";
import { builtSlices, commitTree } from "../clone/commits.ts";
import { type Merge, startMerge } from "../clone/merge.ts";
import { resetTo, restore } from "../clone/tree.ts";
import type { Run } from "../context.ts";
import { noteFlake } from "../doubts.ts";
import { isFinished, unfinishedTasks } from "../progress.ts";
import { conflictPrompt } from "../prompts/prompts.ts";
import type { Fault } from "./fault.ts";
import { advance, checkHead, refit } from "./head.ts";
import { perform } from "./task.ts";
import { resolveInTracker } from "./tracker-files.ts";

async function commitMerge(run: Run, { tree, parents }: Merge, title: string): Promise<string> {
  const commit = await commitTree(run, tree, parents, { type: "chore", title, prd: run.progress.work.prd.id });
  await advance(run, commit);
  return commit;
}

/** Has the agent finish the merge. `fault` is how the check fails on one that has no conflict. */
async function resolve(run: Run, merge: Merge, title: string, mayStayRed = false, fault?: Fault): Promise<boolean> {
  const prompt = conflictPrompt(title, merge.conflicts, fault);
  const result = await perform(run, { step: "conflict", prompt, message: { type: "chore", title }, merge, mayStayRed });
  if (!isFinished(result)) await refit(run, run.head);
  return isFinished(result);
}

/** Once the agent has failed at a merge, the run starts no other merge of the base. */
export const mayMerge = ({ progress }: Run): boolean =>
  !unfinishedTasks(progress).some(({ step }) => step === "conflict");

/** The commits of merged PRs that the branch is stacked on and that the base lacks, as after a squash. */
export async function squashedCommits({ clone, base, head, progress }: Run): Promise<string[]> {
  const { after } = progress.work;
  if (!after || base.merged.length === 0) return [];
  // A PR that was rebased before its merge no longer has the commits that this branch started from.
  const started = (await builtSlices(clone, after.prd, head, base.tip)).slice(-1).flatMap(({ commit }) => commit ?? []);
  const squashed: string[] = [];
  for (const commit of new Set([...base.merged, ...started])) {
    const shared = (await fetchCommit(clone, commit, "origin")) && (await mergeBase(clone, head, commit));
    if (shared && !(await contains(clone, base.tip, shared))) squashed.push(commit);
  }
  return squashed;
}

function noteMerge(run: Run, verdict: "done" | "already-done", summary: string, commit?: string): void {
  run.progress.tasks.push({ step: "conflict", verdict, summary, commit });
  run.save();
  run.log.step(`conflict: ${summary}`);
}

const titleOf = ({ base }: Run): string => `merge ${base.branch}`;

async function beginMerge(run: Run): Promise<Merge> {
  run.log.step(`conflict: merging ${run.base.branch}`);
  const merge = await resolveInTracker(
    run,
    await startMerge(run.clone, run.head, run.base.tip, await squashedCommits(run)),
  );
  await refit(run, merge.tree);
  return merge;
}

const finishMerge = async (run: Run, merge: Merge): Promise<void> =>
  noteMerge(run, "done", `Merged ${run.base.branch}, with no conflict.`, await commitMerge(run, merge, titleOf(run)));

/** For a base that is known to merge with no conflict. The result is not checked here. */
export const mergeCleanly = async (run: Run): Promise<void> => finishMerge(run, await beginMerge(run));

/** The agent resolves what conflicts, and mends what the merge breaks. */
export async function takeInBase(run: Run): Promise<void> {
  const { clone, base, progress, log } = run;
  if (await contains(clone, run.head, base.tip))
    return noteMerge(run, "already-done", `It has all of ${base.branch} already.`);

  const wasRed = (await checkHead(run)) !== undefined;
  const mayStayRed =
    wasRed && progress.work.todo.includes("red-ci") && !progress.tasks.some(({ step }) => step === "red-ci");
  const merge = await beginMerge(run);
  if (merge.conflicts.length > 0) return void (await resolve(run, merge, titleOf(run), mayStayRed));

  const { failure, flake } = await (await run.workspace()).check(merge.tree, (step) => log.step(`conflict: ${step}`));
  noteFlake(run, flake);
  if (!failure || mayStayRed) return finishMerge(run, merge);
  await restore(clone, merge.tree);
  await resolve(run, merge, titleOf(run), false, failure);
}

/** Takes in what a person has pushed to the branch meanwhile. False where that conflicts, and stays unresolved. */
export async function mergePushed(run: Run, pushed: string, mayAskAgent: boolean): Promise<boolean> {
  const title = "merge what was pushed meanwhile";
  run.log.step("merging the commits that were pushed to the branch meanwhile");
  await resetTo(run.clone, run.head);
  const merge = await resolveInTracker(run, await startMerge(run.clone, run.head, pushed));
  if (merge.conflicts.length === 0) return Boolean(await commitMerge(run, merge, title));
  if (!mayAskAgent) {
    await resetTo(run.clone, run.head);
    return false;
  }
  await refit(run, merge.tree);
  return resolve(run, merge, title);
}
