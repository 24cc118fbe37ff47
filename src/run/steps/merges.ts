// Other commits come into the run's branch by a merge, so nothing on it is ever rewritten.
import { baseOf } from "../base.ts";
import { mergeBase as commonAncestor, contains, fetchBranches, fetchCommit } from "../clone/branches.ts";
import { builtSlices, commitTree } from "../clone/commits.ts";
import { type Merge, startMerge } from "../clone/merge.ts";
import { resetTo, restore } from "../clone/tree.ts";
import type { Run } from "../context.ts";
import { isFinished } from "../progress.ts";
import { conflictPrompt } from "../prompts/prompts.ts";
import type { Fault } from "./fault.ts";
import { advance, checkHead } from "./head.ts";
import { perform } from "./task.ts";

/** Other files may need other submodules and packages. */
async function refit(run: Run, tree: string): Promise<void> {
  await run.clone.updateSubmodules(tree);
  (await run.bench()).reinstall();
}

async function commitMerge(run: Run, { tree, parents }: Merge, title: string, hasPassed: boolean): Promise<string> {
  const commit = await commitTree(run.clone, tree, parents, { type: "chore", title, prd: run.progress.work.prd.id });
  await advance(run, commit, hasPassed);
  return commit;
}

async function resolve(run: Run, merge: Merge, title: string, more: { fault?: Fault; mayStayRed?: boolean } = {}) {
  const prompt = conflictPrompt(run, title, merge.conflicts, more.fault);
  const message = { type: "chore", title } as const;
  const isResolved = isFinished(
    await perform(run, { step: "conflict", prompt, message, merge, mayStayRed: more.mayStayRed }),
  );
  if (!isResolved) await refit(run, run.head);
  return isResolved;
}

/** The commits of merged PRs that the branch is stacked on and that the base lacks, as after a squash. */
async function squashedCommits({ clone, base, head, progress }: Run): Promise<string[]> {
  const { after } = progress.work;
  if (!after || base.merged.length === 0) return [];
  // A PR that was rebased before its merge no longer has the commits that this branch started from.
  const started = (await builtSlices(clone, after.prd, head, base.tip)).slice(-1).map(({ commit }) => commit);
  const squashed: string[] = [];
  for (const commit of new Set([...base.merged, ...started])) {
    const shared = (await fetchCommit(clone, commit, "origin")) && (await commonAncestor(clone, head, commit));
    if (shared && !(await contains(clone, base.tip, shared))) squashed.push(commit);
  }
  return squashed;
}

export async function mergeBase(run: Run): Promise<void> {
  const { clone, base, progress, log } = run;
  const title = `merge ${base.branch}`;
  const note = (verdict: "done" | "already-done", summary: string, commit?: string) => {
    progress.tasks.push({ step: "conflict", verdict, summary, commit });
    run.save();
    log.step(`conflict: ${summary}`);
  };
  if (await contains(clone, run.head, base.tip)) return note("already-done", `It has all of ${base.branch} already.`);

  const wasRed = (await checkHead(run)) !== undefined;
  const mayStayRed =
    wasRed && progress.work.todo.includes("red-ci") && !progress.tasks.some(({ step }) => step === "red-ci");
  log.step(`conflict: merging ${base.branch}`);
  const merge = await startMerge(clone, run.head, base.tip, await squashedCommits(run));
  await refit(run, merge.tree);
  if (merge.conflicts.length > 0) return void (await resolve(run, merge, title, { mayStayRed }));

  const fault = await (await run.bench()).check((step) => log.step(`conflict: ${step}`));
  if (!fault || mayStayRed)
    return note("done", `Merged ${base.branch}, with no conflict.`, await commitMerge(run, merge, title, !fault));
  await restore(clone, merge.tree);
  await resolve(run, merge, title, { fault });
}

/** Once the PR that it is stacked on has been squashed into the base, only a merge keeps that work out of this PR. */
export async function leaveMergedBase(run: Run): Promise<void> {
  const { clone, progress } = run;
  if (!progress.work.after || run.head === run.base.tip) return;
  const base = await run.retry(async () => baseOf(run, await fetchBranches(clone)));
  run.base = base;
  const hasFailed = progress.tasks.some((task) => task.step === "conflict" && !isFinished(task));
  if (hasFailed || (await contains(clone, run.head, base.tip))) return;
  if ((await squashedCommits(run)).length > 0) await mergeBase(run);
}

/** Takes in what a person has pushed to the branch meanwhile. False where that conflicts, and stays unresolved. */
export async function mergePushed(run: Run, pushed: string, mayAskAgent: boolean): Promise<boolean> {
  const title = "merge what was pushed meanwhile";
  run.log.step("merging the commits that were pushed to the branch meanwhile");
  await resetTo(run.clone, run.head);
  const merge = await startMerge(run.clone, run.head, pushed);
  if (mayAskAgent) await refit(run, merge.tree);
  if (merge.conflicts.length > 0) {
    if (mayAskAgent) return resolve(run, merge, title);
    await resetTo(run.clone, run.head);
    return false;
  }
  await commitMerge(run, merge, title, false);
  run.save();
  return true;
}
