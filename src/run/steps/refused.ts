// One push, and what follows where origin refuses it. No later commit could mend that, so the commit is taken off the branch.

import { join } from "node:path";
import { shortened } from "../../core/text.ts";
import { contains, type Pushed, push } from "../clone/branches.ts";
import { writePatch } from "../clone/changes.ts";
import { commitsSince, commitTree, treeOf } from "../clone/commits.ts";
import type { Run } from "../context.ts";
import { Halt } from "../halt.ts";
import { labelOf, patchOf, refusalKey, type TaskResult } from "../progress.ts";
import { advance, refit } from "./head.ts";

const MOST_REFUSALS = 3;
/** Rules about the branch itself, which another branch would not meet. */
const ABOUT_THE_BRANCH =
  /protected (?:branch|ref)|locked branch|cannot (?:create|update) (?:this )?ref|Permission to|error: 403/i;

/** Pushes the branch as far as this commit. */
export async function pushUpTo(run: Run, commit: string): Promise<Pushed> {
  const { clone, branch, progress } = run;
  if (progress.onOrigin && !(await contains(clone, commit, progress.onOrigin))) return { kind: "moved" };
  const pushed = await push(clone, commit, branch, progress.onOrigin);
  if (pushed.kind !== "pushed") return pushed;
  progress.pushed = progress.onOrigin = commit;
  run.save();
  run.log.step(`pushed ${branch}`);
  return pushed;
}

const gistOf = (output: string): string => {
  const lines = output.split("\n").filter((line) => /\w/.test(line));
  return shortened(lines.find((line) => /\bGH\d{3}\b/.test(line)) ?? lines[0] ?? "It gave no reason.", 300);
};

/** Tries an empty commit, on a branch beside the run's own so that none is left in the PR. */
async function refusesEverything(run: Run, parent: string, output: string): Promise<boolean> {
  const { clone, branch, progress } = run;
  if (ABOUT_THE_BRANCH.test(output)) return true;
  if (progress.refusals) return false;
  const message = { type: "chore", title: "try whether origin takes a push", prd: progress.work.prd.id } as const;
  const empty = await commitTree(run, await treeOf(clone, parent), [parent], { ...message, skipsCi: true });
  const trial = `${branch}-trial-${empty.slice(0, 7)}`;
  if ((await push(clone, empty, trial)).kind === "refused") return true;
  await push(clone, "", trial, empty).catch(() => {});
  return false;
}

/** The task's result has been dropped, so its step is due again. That begins with this patch and origin's words. */
async function sendBack(run: Run, task: TaskResult, commit: string, output: string): Promise<void> {
  const { clone, ports, progress, log } = run;
  const label = labelOf(task);
  const patch = patchOf(task);
  await writePatch(clone, `${commit}^`, commit, join(ports.folder, patch));
  const fault = {
    summary: run.forOthers(`origin refuses its commit: ${gistOf(output)}`),
    output: run.forOthers(output),
  };
  const key = refusalKey(progress, label);
  const times = (progress.refusals?.[key]?.times ?? 0) + 1;
  progress.refusals = { ...progress.refusals, [key]: { ...fault, times } };
  log.step(`${label}: ${fault.summary}`);
  log.detail(output);
  // What origin refuses in a merge is the other side's, which the agent cannot take out.
  if (times < MOST_REFUSALS && task.step !== "conflict") return;
  progress.tasks.push({ step: task.step, slice: task.slice, round: task.round, verdict: "failed", ...fault, patch });
  log.step(`${label}: failed. Its attempt is kept in ${join(ports.folder, patch)}`);
}

/** Halts where origin refuses a push whatever it holds. */
export async function takeBackRefused(run: Run, said: string): Promise<void> {
  const { clone, branch, progress } = run;
  const commits = await commitsSince(clone, progress.onOrigin ?? run.base.tip, run.head);
  let output = said;
  // Several have piled up where origin was away, and those before the refused one may go.
  while (commits.length > 1) {
    const pushed = await pushUpTo(run, commits[0] ?? "");
    if (pushed.kind === "refused") output = pushed.output;
    if (pushed.kind !== "pushed") break;
    commits.shift();
  }
  const [refused = run.head] = commits;
  const parent = await clone.git.run(["rev-parse", `${refused}^`]);
  const task = progress.tasks.find(({ commit }) => commit === refused);
  if (!task || (await refusesEverything(run, parent, output)))
    throw new Halt({ cause: "not-delivered", reason: `origin refuses pushes to ${branch}: ${gistOf(output)}`, output });

  // The commits after it were built on it, so their tasks are done again.
  progress.tasks = progress.tasks.filter(({ commit }) => !commit || !commits.includes(commit));
  await sendBack(run, task, refused, output);
  await advance(run, parent);
  await refit(run, parent);
  progress.head = progress.pushed;
  run.save();
}
