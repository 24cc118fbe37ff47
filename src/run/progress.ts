// What a run has done so far. It is kept in the run's folder, so that the run can go on after a kill.

import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { textOf } from "../core/folders.ts";
import { at, parseJson } from "../core/json.ts";
import { quietly } from "../core/quietly.ts";
import { slug } from "../core/text.ts";
import type { Todo } from "../generated/schemas.ts";
import type { Doubt } from "../model/doubt.ts";
import type { RunResult } from "../model/entry.ts";
import type { Work } from "../model/job.ts";
import type { CiResult, Pull } from "../model/pull.ts";
import type { AgentUsage, Verdict } from "./agents/agent.ts";
import type { Assessment } from "./assessment.ts";
import type { CheckResult } from "./check/runner.ts";
import type { BuiltSlice } from "./clone/commits.ts";
import type { Reading } from "./edited.ts";
import type { Judgement } from "./judgement.ts";
import type { EndedRun } from "./ports.ts";
import type { Round } from "./rounds.ts";
import type { Fault } from "./steps/fault.ts";

/** What became of a slice, or of one of a follow-up's other steps. Its texts are fit for others to read. */
export interface TaskResult extends Pick<Verdict, "title" | "description" | "replies"> {
  step: Todo;
  slice?: string;
  /** Its place in `roundsOf`. */
  round?: number;
  verdict: "done" | "already-done" | "blocked" | "failed";
  /** The agent's summary or question, or else why the task failed. */
  summary: string;
  /** The end of the failing check's output. */
  output?: string;
  commit?: string;
  /** The name of the file beside the log that holds a failed attempt. */
  patch?: string;
  /** How often the work went back to the agent before it passed. */
  repairs?: number;
  /** In no try did the agent give a verdict. */
  crashed?: boolean;
  /** The agent's edits that afk took back, since an agent may not change those files. */
  undone?: string[];
  /** The name of the file beside the log that holds its edits to locked paths. */
  lockedPatch?: string;
  /** What its commit may lack. */
  doubts?: Doubt[];
}

export const labelOf = ({ step, slice }: Pick<TaskResult, "step" | "slice">): string =>
  slice === undefined ? step.replace("doubts", "findings") : `slice ${slice}`;

export const isFinished = ({ verdict }: TaskResult): boolean => verdict === "done" || verdict === "already-done";

/** A round of findings that fails leaves a doubt, and is no halt. */
export const unfinishedTasks = ({ tasks }: RunProgress): TaskResult[] =>
  tasks.filter((task) => !isFinished(task) && task.step !== "doubts");

/** The name of the file beside the log that keeps a task's attempt. */
export const patchOf = (task: Pick<TaskResult, "step" | "slice">): string => `${slug(labelOf(task))}.patch`;

/** Names a task that has no result yet. A second round of findings is another task than the first, with the same label. */
export const refusalKey = ({ tasks }: RunProgress, label: string): string =>
  `${label} ${tasks.filter((task) => labelOf(task) === label).length}`;

export interface RunProgress {
  version: 1;
  /** As it was read when the run began, but with the PRD as it was last read. */
  work: Work;
  startedAt: number;
  /** Set once it is chosen. It is the work's branch, unless older work holds that name. */
  branch?: string;
  /** The clone that holds `head`. */
  clone?: string;
  /** The newest commit that this run made. */
  head?: string;
  /** The newest of those that origin has. */
  pushed?: string;
  /** The branch's tip on origin, as the run last took it in. Missing while origin has no such branch. */
  onOrigin?: string;
  /** The slices that the branch held at this tip, before the run added any. */
  found?: { tip: string; slices: BuiltSlice[] };
  read?: Reading;
  /** By id, the wording of the slices that the branch had when the run began. */
  builtEarlier?: Record<string, string>;
  /** By `refusalKey`, origin's words on a task's commit, and how often it has refused one. */
  refusals?: Record<string, Fault & { times: number }>;
  /** `output` is that of the first check which failed and then passed. */
  flakes?: { output?: string; onTrustedCode?: boolean };
  /** By tree. */
  cleanChecks?: Record<string, CheckResult>;
  judgement?: Judgement;
  /** Set where the run changed nothing, and leaves what an earlier one said of the branch. */
  judgedEarlier?: Pick<RunResult, "checked" | "checkedOn" | "inspected">;
  /** The patches of newly unlocked paths that did not apply, and the branch's newest commit at that time. */
  unapplied?: { at: string; patches: string };
  tasks: TaskResult[];
  usage: AgentUsage;
  /** The number of the PR, once it is open. */
  pull?: number;
  /** The PR as it was last written, and what it then had to say, also as a digest. */
  shown?: { pull: Pull; assessment: Assessment; digest: string };
  /** Since when the run has waited for CI on this commit, and the last that it saw. */
  ci?: { head: string; since: number; result: CiResult };
  /** Those after the first. */
  rounds?: Round[];
  /** Set when nothing is left but to record it. */
  end?: EndedRun;
}

const progressFile = (folder: string): string => join(folder, "progress.json");

export function readProgress(folder: string): RunProgress | undefined {
  const stored = parseJson(textOf(progressFile(folder)));
  return at(stored, "version") === 1 ? (stored as RunProgress) : undefined;
}

/** Each call writes the progress as it is by then, unless the file has that already. */
export function progressSaver(folder: string, progress: RunProgress): () => void {
  let saved: string | undefined;
  return () => {
    const text = JSON.stringify(progress);
    // A full disk must not keep a finished slice from being pushed. The branch itself tells which slices it has.
    quietly(() => {
      if (text !== saved) writeFileAtomic.sync(progressFile(folder), text, { mode: 0o600 });
      saved = text;
    });
  };
}

/** The clone, where it holds commits that origin lacks. */
export const unpushedClone = ({ clone, head, pushed }: RunProgress): string | undefined =>
  head === pushed ? undefined : clone;
