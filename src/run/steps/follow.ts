// The branch on origin is the truth. Whatever a person does to it during the run, the run follows.

import { join } from "node:path";
import { changeBetween, pathsOf } from "../change/change.ts";
import { contains, hasCommit } from "../clone/branches.ts";
import { writePatch } from "../clone/changes.ts";
import type { Clone } from "../clone/clone.ts";
import { type BuiltSlice, builtSlices, commitsSince, hasSlice } from "../clone/commits.ts";
import { resetTo } from "../clone/tree.ts";
import type { Context, Run } from "../context.ts";
import { Halt } from "../halt.ts";
import { advance, refit, slicesOn } from "./head.ts";
import { mergePushed } from "./merges.ts";

export const cannotFollow = ({ branch }: Run): Halt =>
  new Halt({
    cause: "not-delivered",
    reason: `Commits were pushed to ${branch} during the run, and could not be merged with its work.`,
  });

/** Keeps what origin never had as a patch, and gives the Halt. */
export async function branchDeleted({ progress, ports }: Context, clone: Clone): Promise<Halt> {
  const { onOrigin, head, branch } = progress;
  if (onOrigin && head && head !== onOrigin && (await hasCommit(clone, head)))
    await writePatch(clone, onOrigin, head, join(ports.folder, "unpushed.patch"));
  progress.head = progress.pushed = undefined;
  return new Halt({ cause: "stopped", reason: `${branch} was deleted during the run, and stays so.` });
}

/** A squash may drop a slice's trailer. The slice is still there if none of its files is any different. */
async function survivors(run: Run, before: string, after: string): Promise<BuiltSlice[]> {
  const { clone, progress, base } = run;
  const named = await builtSlices(clone, progress.work.prd.id, after, base.tip);
  const rewritten = new Set(pathsOf((await changeBetween(clone, before, after)).files));
  const kept: BuiltSlice[] = [];
  for (const slice of await slicesOn(run, before)) {
    const own = slice.commit ? pathsOf((await changeBetween(clone, `${slice.commit}^`, slice.commit)).files) : [];
    const isUntouched = own.length > 0 ? !own.some((path) => rewritten.has(path)) : rewritten.size === 0;
    if (hasSlice(named, slice) || isUntouched) kept.push(slice);
  }
  return kept;
}

/** After a force-push, only the commits that origin never had go on top. One that no longer applies is done again. */
async function replayOn(run: Run, before: string, theirs: string): Promise<void> {
  const { clone, progress, log } = run;
  log.step(`${run.branch} was rewritten meanwhile, so the run goes on from what it holds now`);
  const unpushed = await commitsSince(clone, before, run.head);
  const found = { tip: theirs, slices: await survivors(run, before, theirs) };
  const copies = new Map<string, string>();
  await resetTo(clone, theirs);
  for (const commit of unpushed) {
    const flags = ["--allow-empty", "--keep-redundant-commits", ...(clone.signs ? ["-S"] : [])];
    if (!(await clone.git.attempt(["cherry-pick", ...flags, commit])).ok) break;
    copies.set(commit, await clone.git.run(["rev-parse", "HEAD"]));
  }
  progress.found = found;
  progress.tasks = progress.tasks.flatMap((task) => {
    if (!task.commit || !unpushed.includes(task.commit)) return task;
    return copies.has(task.commit) ? { ...task, commit: copies.get(task.commit) } : [];
  });
  await advance(run, [...copies.values()].at(-1) ?? theirs);
}

/** `theirs` is the branch's tip on origin. Afterwards the run's newest commit descends from it. */
export async function followOrigin(run: Run, theirs: string | undefined, mayAskAgent: boolean): Promise<void> {
  const { clone, progress, head } = run;
  const known = progress.onOrigin;
  if (theirs === known && (!theirs || (await contains(clone, head, theirs)))) return;
  if (!theirs) {
    run.head = run.base.tip;
    throw await branchDeleted(run, clone);
  }

  if (await contains(clone, theirs, head)) await advance(run, theirs);
  else if (known && !(await contains(clone, theirs, known))) await replayOn(run, known, theirs);
  else if (!(await contains(clone, head, theirs)) && !(await mergePushed(run, theirs, mayAskAgent)))
    throw cannotFollow(run);
  progress.onOrigin = theirs;
  if (run.head === theirs) progress.pushed = progress.head;
  run.save();
  if (mayAskAgent && run.head !== head) await refit(run, run.head);
}
