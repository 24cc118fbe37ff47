// Gives a run a fresh clone on the right branch. After a kill it does the same, and brings the finished work along.
import { cpSync, existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { namesIn } from "../core/folders.ts";
import { memo, once } from "../core/memo.ts";
import type { Agent } from "./agents/agent.ts";
import { baseOf, chooseBranch } from "./base.ts";
import { checkSetupOf, FRESH_CHECKOUTS, removeCheckout } from "./check/clean.ts";
import { openWorkspace } from "./check/workspace.ts";
import { fetchCommit, hasCommit, type OriginTips, readBranches } from "./clone/branches.ts";
import { type Clone, checkOut, makeClone } from "./clone/clone.ts";
import { builtSlices, hasSlice } from "./clone/commits.ts";
import type { Base, Context, Run } from "./context.ts";
import { readConventions } from "./conventions/read.ts";
import { noteBuilt } from "./edited.ts";
import { haltIfDiskIsFull } from "./halt.ts";
import { isFinished, readProgress, unpushedClone } from "./progress.ts";
import { removeAll } from "./remove.ts";
import { clearSandbox } from "./sandbox/sandbox.ts";
import { askBudget } from "./steps/conversation.ts";
import { branchDeleted } from "./steps/follow.ts";
import { slicesOn } from "./steps/head.ts";

const workFolder = (folder: string): string => join(folder, "work");

/** One for each time that the run was started. */
const placesIn = (folder: string): string[] => namesIn(workFolder(folder));

/** Ends whatever still runs in the run's clones, and removes all but the one to keep. */
export async function clearClones(folder: string, keep: string | undefined): Promise<void> {
  for (const name of placesIn(folder)) {
    const place = join(workFolder(folder), name);
    const isKept = keep !== undefined && dirname(keep).endsWith(join("/work", name));
    for (const fresh of FRESH_CHECKOUTS) await removeCheckout(join(place, fresh));
    await (isKept ? clearSandbox(join(place, "clone")) : removeCheckout(place));
  }
  if (placesIn(folder).length === 0) removeAll(workFolder(folder));
}

/** A power cut can damage the earlier clone. What origin has stays done, and the rest is done again. */
async function forgetLostCommits({ progress, log }: Context, clone: Clone): Promise<void> {
  haltIfDiskIsFull(clone.root);
  log.step("the earlier clone cannot be read, so what it had not pushed is done again");
  const found = await Promise.all(progress.tasks.map(({ commit }) => !commit || hasCommit(clone, commit)));
  progress.tasks = progress.tasks.filter((_task, index) => found[index]);
  progress.head = progress.pushed = undefined;
}

/** Takes over the commits that the PRD's run before this one could not push, so that they are not built again. */
function takeOverKept({ ports, progress, log }: Context, { tips }: OriginTips): void {
  const last = ports.earlierRuns?.at(-1);
  const earlier = last && !progress.branch ? readProgress(last) : undefined;
  if (!earlier || !unpushedClone(earlier) || !existsSync(earlier.clone ?? "")) return;
  const { branch = "", clone, head, onOrigin, found, read, flakes, tasks } = earlier;
  const isSameWork = [branch, earlier.work.branch].includes(progress.work.branch);
  if (!isSameWork || (onOrigin && !tips.has(branch))) return;
  log.step("going on from the commits that the last run could not push");
  Object.assign(progress, { branch, clone, head, onOrigin, found, read, flakes });
  // A review or a red check may have changed since, so those steps are due as the new run was given them.
  progress.tasks = tasks.filter((task) => isFinished(task) && task.slice !== undefined);
}

/** The commit to go on from: the run's newest, which a person may have built on or rewritten since. */
async function resumeFrom(context: Context, clone: Clone, tip: string | undefined, base: Base): Promise<string> {
  const { progress } = context;
  const { head, clone: earlier = "" } = progress;
  const hasHead = head !== undefined && (await fetchCommit(clone, head, join(earlier, ".git")));
  if (progress.onOrigin && !tip) throw await branchDeleted(context, clone);
  if (hasHead) {
    const lfsIn = (root: string) => join(root, ".git/lfs/objects");
    if (existsSync(lfsIn(earlier))) cpSync(lfsIn(earlier), lfsIn(clone.root), { recursive: true });
    // A run of 0.2 noted only what it had pushed.
    progress.onOrigin ??= progress.pushed;
    return head;
  }
  if (head) await forgetLostCommits(context, clone);
  progress.onOrigin = tip;
  progress.found = tip ? { tip, slices: await slicesFound(context, clone, tip, base) } : undefined;
  return tip ?? base.tip;
}

/** A trailer outlives a revert and is lost in a squash. The queue has looked for both, so its `onBranch` decides. */
async function slicesFound({ progress }: Context, clone: Clone, tip: string, base: Base) {
  const { prd, onBranch } = progress.work;
  const named = await builtSlices(clone, prd.id, tip, base.tip);
  if (!onBranch) return named;
  const own = progress.tasks.flatMap(({ slice, commit }) => (slice !== undefined && commit ? { id: slice } : []));
  const held = onBranch.map((id) => ({ id, summary: "" }));
  const kept = named.filter((slice) => hasSlice([...held, ...own], slice));
  return [...held.filter((slice) => !hasSlice(kept, slice)), ...kept];
}

export async function enter(context: Context): Promise<Run> {
  const { request, ports, log, retry, progress } = context;
  // Finished work is delivered even after a stop.
  const signal = progress.head ? undefined : context.signal;
  signal?.throwIfAborted();
  haltIfDiskIsFull(ports.folder);
  log.step("cloning origin");
  const place = join(workFolder(ports.folder), String(Math.max(0, ...placesIn(ports.folder).map(Number)) + 1));
  const clone = await retry(() => makeClone(ports.repo, place, signal));

  const branches = await readBranches(clone);
  const base = await retry(() => baseOf(context, branches));
  takeOverKept(context, branches);
  const branch = progress.branch ?? (await retry(() => chooseBranch(context, clone, branches, base)));
  const head = await resumeFrom(context, clone, branches.tips.get(branch), base);
  await retry(() => checkOut(clone, branch, head, signal));
  Object.assign(progress, { branch, clone: clone.root });
  context.save();
  await clearClones(ports.folder, clone.root);
  log.step(`on ${branch} at ${head.slice(0, 7)}, for a PR to ${base.branch}`);

  const run: Run = {
    ...{ ...context, clone, branch, base, head, doneAt: {} },
    conventions: await readConventions(clone, base.trusted),
    built: await slicesOn({ clone, progress, base }, head),
    workspace: once(() => openWorkspace(clone, checkSetupOf(run), run.head === base.trusted)),
    budgetFor: memo(
      (agent: Agent) => askBudget(request.settings, agent),
      ({ name }) => name,
    ),
  };
  noteBuilt(run);
  return run;
}
