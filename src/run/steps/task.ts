// One slice, or one of a follow-up's other steps: the agent's turn, the check, the repairs and the commit.
import { join } from "node:path";
import { cutToBytes, slug } from "../../core/text.ts";
import { quoted } from "../../core/typed.ts";
import type { Todo } from "../../model/entry.ts";
import type { Slice } from "../../model/prd.ts";
import { type Changes, takeChanges, writePatch } from "../clone/changes.ts";
import { commitTree, type Message, treeOf } from "../clone/commits.ts";
import type { Merge } from "../clone/merge.ts";
import { packageFolders, packagesDiffer } from "../clone/packages.ts";
import { resetTo, restore } from "../clone/tree.ts";
import type { Run } from "../context.ts";
import { Halt } from "../halt.ts";
import { labelOf, type TaskResult } from "../progress.ts";
import { repairPrompt } from "../prompts/prompts.ts";
import { listed } from "../words.ts";
import { type Answered, conversation } from "./conversation.ts";
import { type Fault, faultIn } from "./fault.ts";
import { advance, forgetPackages } from "./head.ts";
import { closeInTracker, trackerPaths } from "./tracker-files.ts";

const REPAIRS = 2;
const SUMMARY_BYTES = 4000;

export interface Task {
  step: Todo;
  slice?: Slice;
  prompt: string;
  message: Pick<Message, "type" | "title">;
  /** The merge that it finishes. */
  merge?: Merge;
  /** The branch was red before, and a later step is there to mend that. */
  mayStayRed?: boolean;
}

/** Commits the tree, unless a follow-up has found nothing to change. A slice always gets a commit, for its trailer. */
async function commitWork(run: Run, task: Task, tree: string, summary: string, isEmpty: boolean, hasPassed: boolean) {
  const { slice, merge, message } = task;
  const whole = { ...message, summary, prd: run.progress.work.prd.id, slice: slice?.id };
  const isNeeded = slice || merge || !isEmpty;
  const commit = isNeeded ? await commitTree(run.clone, tree, merge?.parents ?? [run.head], whole) : undefined;
  await advance(run, commit ?? run.head, hasPassed);
  return commit;
}

/** An agent that crashes on one task after another, as without a network, says nothing about either task. */
function haltIfAgentIsBroken({ progress }: Run, { crashed, summary, output }: TaskResult): void {
  if (!crashed || !progress.tasks.at(-1)?.crashed) return;
  progress.tasks.pop();
  throw new Halt({ cause: "error", reason: `The agent fails whatever it is given. ${summary}`, output });
}

/** Leaves the clone at the branch's newest commit, and notes the result. A Halt passes through, and notes none. */
export async function perform(run: Run, task: Task): Promise<TaskResult> {
  const { clone, log, progress } = run;
  const { step, slice, merge } = task;
  const label = labelOf({ step, slice: slice?.id });
  const from = merge?.tree ?? (await treeOf(clone, run.head));
  const isTrackers = trackerPaths(run, merge?.conflicts);
  const undone = new Set<string>();
  let changes: Changes = { tree: from, refused: [], undone: [], removed: [] };

  const installed = packageFolders(clone);
  let hasTouchedPackages = false;
  const say = (line: string) => log.step(`${label}: ${line}`);

  async function takeIn(): Promise<void> {
    changes = await takeChanges(clone, from, isTrackers);
    const isGone = (name: string) => !packageFolders(clone).includes(name);
    if (run.request.settings.install)
      hasTouchedPackages ||= installed.some(isGone) || (await packagesDiffer(clone, from, changes.tree));
    for (const path of changes.undone) undone.add(path);
    if (changes.undone.length > 0) say(`took back its edits to ${listed(changes.undone)}`);
    if (changes.removed.length > 0) say(`removed what git ignores: ${listed(changes.removed)}`);
  }

  /** The commit must install in a fresh clone. What the install writes, such as a lock file, is part of the work. */
  async function installChanged(reply: Answered): Promise<Fault | undefined> {
    if (!hasTouchedPackages) return undefined;
    const failure = await (await run.bench()).installChanged(say);
    await takeIn();
    return failure ?? faultIn(run, task, reply, changes, from);
  }

  const ask = conversation(run, { task: slice?.id ?? step, label, prompt: task.prompt, afterTurn: takeIn });
  const share = (text: string) => cutToBytes(run.forOthers(text), SUMMARY_BYTES);

  /** Keeps the attempt as a patch, and returns the file's name. */
  async function giveUp(): Promise<string | undefined> {
    const patch = changes.tree === from ? undefined : `${slug(label)}.patch`;
    if (patch) await writePatch(clone, from, changes.tree, join(run.ports.folder, patch));
    if (patch) log.step(`${label}: its attempt is kept in ${join(run.ports.folder, patch)}`);
    await resetTo(clone, run.head);
    if (hasTouchedPackages) await forgetPackages(run);
    return patch;
  }

  async function attempts(): Promise<Omit<TaskResult, "step">> {
    let fault: Fault | undefined;
    let crashed = true;
    for (let round = 0; round <= REPAIRS; round++) {
      const doing = fault ? `the agent repairs it (try ${round + 1} of ${REPAIRS + 1})` : "the agent is at work";
      log.step(`${label}: ${doing}${slice && !fault ? ` on ${quoted(slice.title)}` : ""}`);
      const reply = await ask(fault && repairPrompt(fault, changes, REPAIRS - round + 1));
      const summary = share(reply.summary);
      crashed &&= reply.result === "failed";
      if (reply.result === "blocked")
        return { verdict: "blocked", summary: summary || "It gave no question.", patch: await giveUp() };
      fault = (await faultIn(run, task, reply, changes, from)) ?? (await installChanged(reply));
      if (fault) {
        log.step(`${label}: ${fault.summary}`);
        continue;
      }
      // The slice is closed first, so that the check sees the very files of the commit.
      const tree = slice ? await closeInTracker(run, slice, changes.tree) : changes.tree;
      fault = await (await run.bench()).check(say);
      if (!fault || task.mayStayRed) {
        const verdict = reply.result === "already-done" ? reply.result : "done";
        const words = verdict === "already-done" ? `The agent found it done already. ${summary}`.trim() : summary;
        return {
          verdict,
          summary: words,
          repairs: round,
          commit: await commitWork(run, task, tree, words, tree === from, !fault),
        };
      }
      await restore(clone, changes.tree);
    }
    const output = run.forOthers(fault?.output ?? "");
    return { verdict: "failed", summary: share(fault?.summary ?? ""), output, crashed, patch: await giveUp() };
  }

  const outcome = await attempts().catch(async (error) => {
    // A full disk, say, may not allow even this, and the first error is the one to report.
    await giveUp().catch(() => {});
    throw error;
  });
  const result = { step, slice: slice?.id, ...outcome, undone: [...undone].slice(0, 50) };
  haltIfAgentIsBroken(run, result);
  progress.tasks.push(result);
  run.save();
  log.step(`${label}: ${result.verdict}${result.commit ? ` in ${result.commit.slice(0, 7)}` : ""}`);
  log.detail(result.summary);
  return result;
}
