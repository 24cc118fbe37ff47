// One slice, or another step that needs the agent: its turn, the check, the repairs and the commit.
import { join } from "node:path";
import { cutToBytes, quoted } from "../../core/text.ts";
import type { Todo } from "../../generated/schemas.ts";
import type { Slice } from "../../model/prd.ts";
import type { Checked } from "../check/workspace.ts";
import { commitTree, type Message, treeOf } from "../clone/commits.ts";
import type { Merge } from "../clone/merge.ts";
import { applyPatch } from "../clone/tree.ts";
import type { Run } from "../context.ts";
import { noteFlake } from "../doubts.ts";
import { noteReading } from "../edited.ts";
import { Halt } from "../halt.ts";
import { lockedOut } from "../left-out.ts";
import { labelOf, patchOf, refusalKey, type TaskResult } from "../progress.ts";
import { framed, repairPrompt } from "../prompts/prompts.ts";
import { openAttempt } from "./attempt.ts";
import { conversation } from "./conversation.ts";
import { type Fault, faultIn } from "./fault.ts";
import { advance } from "./head.ts";
import { closeInTracker } from "./tracker-files.ts";

const REPAIRS = 2;
/** An agent that loops in every turn would otherwise hold the machine for three whole limits. */
const MOST_TIMEOUTS = 2;
const SUMMARY_BYTES = 4000;

export interface Task {
  step: Todo;
  slice?: Slice;
  /** The part of the prompt that is particular to it. */
  prompt: string;
  message: Pick<Message, "type" | "title">;
  /** The merge that it finishes. */
  merge?: Merge;
  /** The branch was red before, and a later step is there to mend that. */
  mayStayRed?: boolean;
}

/** Commits the tree, unless a follow-up has found nothing to change. A slice always gets a commit, for its trailer. */
async function commitWork(run: Run, { slice, merge, message }: Task, checked: Checked, summary: string, from: string) {
  const { tree, leftNothing } = checked;
  const whole = { ...message, summary, prd: run.progress.work.prd.id, slice: slice?.id };
  const isNeeded = slice || merge || tree !== from;
  const commit = isNeeded ? await commitTree(run, tree, merge?.parents ?? [run.head], whole) : undefined;
  await advance(run, commit ?? run.head, leftNothing);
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
  const name = { step, slice: slice?.id };
  const label = labelOf(name);
  const say = (line: string) => log.step(`${label}: ${line}`);
  const share = (text: string) => cutToBytes(run.forOthers(text), SUMMARY_BYTES);
  const from = merge?.tree ?? (await treeOf(clone, run.head));
  const attempt = openAttempt(run, from, merge?.conflicts, say);
  const giveUp = () => attempt.giveUp(patchOf(name));
  const ask = conversation(run, {
    task: slice?.id ?? label,
    label,
    prompt: framed(run, task.prompt, slice),
    agent: run.request.settings.agent,
    sandbox: async () => (await run.workspace()).sandbox,
    afterTurn: attempt.afterTurn,
  });

  /** Where origin refused this task's commit, the agent gets those files back. Returns origin's words. */
  async function resumeRefused(): Promise<Fault | undefined> {
    const refusal = progress.refusals?.[refusalKey(progress, label)];
    if (refusal) await applyPatch(clone, join(run.ports.folder, patchOf(name)));
    return refusal;
  }

  async function attempts(): Promise<Omit<TaskResult, "step">> {
    let fault = await resumeRefused();
    // A repair's verdict may not repeat the boxes that an earlier turn left.
    const left: string[] = [];
    let [crashed, timeouts] = [true, 0];
    for (let round = 0; round <= REPAIRS && timeouts < MOST_TIMEOUTS; round++) {
      const doing = fault ? `the agent repairs it (try ${round + 1} of ${REPAIRS + 1})` : "the agent is at work";
      say(`${doing}${slice && !fault ? ` on ${quoted(slice.title)}` : ""}`);
      const reply = await ask(fault && repairPrompt(fault, attempt.changes(), REPAIRS - round + 1));
      const summary = share(reply.summary);
      left.push(...(reply.left ?? []));
      crashed &&= reply.result === "failed";
      if (reply.result === "timeout") timeouts++;
      if (reply.result === "blocked")
        return { verdict: "blocked", summary: summary || "It gave no question.", patch: await giveUp() };
      const objection = () => faultIn(run, task, reply, attempt.changes(), from);
      fault = (await objection()) ?? (await attempt.installChanged()) ?? (await objection());
      if (fault) {
        say(fault.summary);
        continue;
      }
      // The slice is closed first, so that the check sees the very files of the commit.
      const { tree: written } = attempt.changes();
      const checked = await attempt.check(slice ? await closeInTracker(run, slice, written, left) : written);
      const { tree, failure, flake } = checked;
      noteFlake(run, flake);
      fault = failure;
      if (failure && !task.mayStayRed) continue;
      const verdict = reply.result === "already-done" ? reply.result : "done";
      const isFound = verdict === "already-done" && step !== "doubts";
      const words = isFound ? `The agent found it done already. ${summary}`.trim() : summary;
      const doubts = [...lockedOut(label, attempt.changes()), ...(await attempt.doubts(tree))];
      const [title, description] = [reply.title, reply.description].map((text) => text && run.forOthers(text));
      const message = title && !merge ? { ...task.message, title } : task.message;
      const commit = await commitWork(run, { ...task, message }, checked, words, from);
      const replies = reply.replies?.map(({ id, text }) => ({ id, text: run.forOthers(text) }));
      return { verdict, summary: words, title, description, replies, repairs: round, doubts, commit };
    }
    const output = run.forOthers(fault?.output ?? "");
    const why = [
      fault?.summary,
      ...lockedOut(label, attempt.changes()).map(({ message }) => `${message}. \`unlock\` allows such edits.`),
    ];
    return { verdict: "failed", summary: share(why.join(" ")), output, crashed, patch: await giveUp() };
  }

  noteReading(run, slice);
  const outcome = await attempts().catch(async (error) => {
    // A full disk, say, may not allow even this, and the first error is the one to report.
    await giveUp().catch(() => {});
    throw error;
  });
  const result = {
    ...name,
    ...outcome,
    round: progress.rounds?.length,
    undone: attempt.undone(),
    lockedPatch: attempt.lockedPatch(),
  };
  haltIfAgentIsBroken(run, result);
  progress.tasks.push(result);
  run.save();
  say(`${result.verdict}${result.commit ? ` in ${result.commit.slice(0, 7)}` : ""}`);
  log.detail(result.summary);
  return result;
}
