// What a run has done so far. It is kept in the run's folder, so that the run can go on after a kill.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { at, parseJson } from "../core/json.ts";
import type { Todo, Usage } from "../model/entry.ts";
import type { Work } from "../model/job.ts";
import type { Ended } from "./ports.ts";

/** What became of a slice, or of one of a follow-up's other steps. Its texts are fit for others to read. */
export interface TaskResult {
  step: Todo;
  slice?: string;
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
}

export const labelOf = ({ step, slice }: Pick<TaskResult, "step" | "slice">): string =>
  slice === undefined ? step : `slice ${slice}`;

export const isFinished = ({ verdict }: TaskResult): boolean => verdict === "done" || verdict === "already-done";

/** What the check did with this commit's tests on the code from before the change. */
export interface Proof {
  commit: string;
  tests: "fail" | "pass" | "unfinished";
}

export interface Progress {
  version: 1;
  /** As it was read when the run began. */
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
  /** The newest commit on which the check passed. */
  checked?: string;
  proof?: Proof;
  tasks: TaskResult[];
  usage: Usage;
  /** The number of the PR, once it is open. */
  pull?: number;
  /** Set when nothing is left but to record it. */
  end?: Ended;
}

const progressFile = (folder: string): string => join(folder, "progress.json");

export function readProgress(folder: string): Progress | undefined {
  try {
    const stored = parseJson(readFileSync(progressFile(folder), "utf8"));
    return at(stored, "version") === 1 ? (stored as Progress) : undefined;
  } catch {
    return undefined;
  }
}

export function saveProgress(folder: string, progress: Progress): void {
  try {
    writeFileAtomic.sync(progressFile(folder), JSON.stringify(progress), { mode: 0o600 });
  } catch {
    // A full disk must not keep a finished slice from being pushed. The branch itself tells which slices it has.
  }
}

/** The clone, where it holds commits that origin lacks. */
export const unpushedClone = ({ clone, head, pushed }: Progress): string | undefined =>
  head === pushed ? undefined : clone;
