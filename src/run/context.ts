import type { LocalRequest } from "../generated/schemas.ts";
import type { Agent } from "./agents/agent.ts";
import type { SortedChange } from "./change/sorted.ts";
import type { CleanCheckout } from "./check/clean.ts";
import type { Workspace } from "./check/workspace.ts";
import type { Clone } from "./clone/clone.ts";
import type { BuiltSlice } from "./clone/commits.ts";
import type { Conventions } from "./conventions/read.ts";
import type { Log } from "./log.ts";
import type { RunPorts } from "./ports.ts";
import type { RunProgress } from "./progress.ts";
import type { Retry } from "./waiting.ts";

/** What every part of a run has. */
export interface Context {
  request: LocalRequest;
  ports: RunPorts;
  log: Log;
  retry: Retry;
  /** Its reason is a Halt. */
  signal: AbortSignal;
  progress: RunProgress;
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
  /** The newest trusted code. It is `tip`, unless the PR is stacked on one that nobody has merged. */
  trusted: string;
}

/** A run that has its clone. Unlike its progress, none of this outlives a kill. */
export interface Run extends Context {
  clone: Clone;
  workspace(): Promise<Workspace>;
  /** The dollars that the run may spend, which depends on what pays for this agent. */
  budgetFor(agent: Agent): Promise<number | undefined>;
  branch: string;
  base: Base;
  conventions: Conventions;
  /** The branch's newest commit in the clone. */
  head: string;
  /** The PRD's slices that `head` holds. */
  built: BuiltSlice[];
  /** What the PR would change, once `head` has been held against the tip of the base. */
  change?: SortedChange;
  clean?: CleanCheckout;
  /** The `head` at which each step last came to its end, so that it is not due again until the branch moves. */
  doneAt: Record<string, string>;
}

/** One thing that a run may have to do. It must leave itself no longer due, or move the branch. */
export interface Step {
  isDue(run: Run): boolean;
  run(run: Run): Promise<unknown>;
}
