import type { LocalRequest } from "../generated/schemas.ts";
import type { Bench, Failure } from "./bench.ts";
import type { Clone } from "./clone/clone.ts";
import type { Log } from "./log.ts";
import type { RunPorts } from "./ports.ts";
import type { Progress } from "./progress.ts";
import type { Retry } from "./waiting.ts";

/** What every part of a run has. */
export interface Context {
  request: LocalRequest;
  ports: RunPorts;
  log: Log;
  retry: Retry;
  /** Its reason is a Halt. */
  signal: AbortSignal;
  progress: Progress;
  save(): void;
  /** Makes a text fit for the ledger, a commit or the PR. */
  forOthers(text: string): string;
}

/** The branch that the PR targets. */
export interface Base {
  branch: string;
  tip: string;
  /** The last commits of the PRs that this one was stacked on, where they have been merged. */
  merged: string[];
}

/** A run that has its clone. */
export interface Run extends Context {
  clone: Clone;
  bench(): Promise<Bench>;
  branch: string;
  base: Base;
  /** The branch's newest commit in the clone. */
  head: string;
  /** Known once the agent has been asked what pays for it. */
  budget?: { dollars: number | undefined };
  /** The latest check of a commit. It names none once its result no longer holds. */
  lastCheck?: { commit?: string; failure?: Failure };
}
