// Gives a run a fresh clone on the right branch. After a kill it does the same, and brings the finished work along.
import { cpSync, existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { once } from "../core/once.ts";
import { baseOf, chooseBranch } from "./base.ts";
import { openBench } from "./bench.ts";
import { contains, fetchCommit, hasCommit, readBranches } from "./clone/branches.ts";
import { type Clone, checkOut, makeClone } from "./clone/clone.ts";
import type { Context, Run } from "./context.ts";
import { haltIfDiskIsFull } from "./halt.ts";
import { removeAll } from "./remove.ts";
import { clearSandbox } from "./sandbox/sandbox.ts";

const workFolder = (folder: string): string => join(folder, "work");

/** One for each time that the run was started. */
const placesIn = (folder: string): string[] => (existsSync(workFolder(folder)) ? readdirSync(workFolder(folder)) : []);

/** Ends whatever still runs in the run's clones, and removes all but the one to keep. */
export async function clearClones(folder: string, keep: string | undefined): Promise<void> {
  for (const name of placesIn(folder)) {
    const place = join(workFolder(folder), name);
    await clearSandbox(join(place, "clone"));
    if (!keep || !dirname(keep).endsWith(join("/work", name))) removeAll(place);
  }
}

/** A power cut can damage the earlier clone. What origin has stays done, and the rest is done again. */
async function forgetLostCommits({ progress, log }: Context, clone: Clone): Promise<void> {
  haltIfDiskIsFull(clone.root);
  log.step("the earlier clone cannot be read, so what it had not pushed is done again");
  const found = await Promise.all(progress.tasks.map(({ commit }) => !commit || hasCommit(clone, commit)));
  progress.tasks = progress.tasks.filter((_task, index) => found[index]);
  progress.head = progress.pushed = undefined;
}

/** The commit to go on from: origin's, unless the earlier clone has commits that origin lacks. */
async function resumeFrom(context: Context, clone: Clone, onOrigin: string): Promise<string> {
  const { progress } = context;
  const { head, clone: earlier = "" } = progress;
  if (!head) return onOrigin;
  if (await contains(clone, onOrigin, head)) progress.pushed = head;
  // What was pushed and is no longer on the branch has been taken off it by a person.
  if (progress.pushed === head) return onOrigin;
  if (!(await fetchCommit(clone, head, join(earlier, ".git")))) {
    await forgetLostCommits(context, clone);
    return onOrigin;
  }
  const [from, to] = [earlier, clone.root].map((root) => join(root, ".git/lfs/objects"));
  if (from && to && existsSync(from)) cpSync(from, to, { recursive: true });
  return head;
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
  const branch = progress.branch ?? (await retry(() => chooseBranch(context, clone, branches, base)));
  const head = await resumeFrom(context, clone, branches.tips.get(branch) ?? base.tip);
  await retry(() => checkOut(clone, branch, head, signal));
  Object.assign(progress, { branch, clone: clone.root });
  context.save();
  await clearClones(ports.folder, clone.root);
  log.step(`on ${branch} at ${head.slice(0, 7)}, for a PR to ${base.branch}`);

  const bench = once(() => openBench(clone, { settings: request.settings, ports, log, signal: context.signal }));
  return { ...context, clone, bench, branch, base, head };
}
