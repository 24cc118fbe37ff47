import { AfkError } from "../core/diagnostics.ts";
import type { LocalSettings, Todo } from "../generated/schemas.ts";
import type { Doubt } from "./doubt.ts";
import type { Answer } from "./entry.ts";
import type { Prd } from "./prd.ts";
import type { FailedCheck, Pull, Review } from "./pull.ts";
import type { Tries } from "./tries.ts";
import type { Worker } from "./worker.ts";

/** What one run is to do. Every text in it is data for a prompt, and comes from a person with rights. */
export interface Work {
  kind: "build" | "follow-up";
  /** Why a follow-up goes back, in the order of its steps. Empty for a build. */
  todo: Todo[];
  /** As the ledger amends it: a slice that an earlier run finished is closed, and one that waits for an answer is not ready. */
  prd: Prd;
  /** The branch of afk's own workers. A follow-up goes on from its tip, and a build makes it. */
  branch: string;
  /** `base` of afk.yaml, where PRs do not target the default branch. */
  base?: string;
  /** The PRD that it is stacked on, whose branch is its base until that is merged. */
  after?: { prd: string; branch: string };
  /** The open PR of an earlier run. */
  pull?: Pull;
  /** The ids of the slices that a follow-up's branch holds, also where a person's squash has lost their trailers. */
  onBranch?: string[];
  failedChecks: FailedCheck[];
  reviews: Review[];
  /** What earlier runs were given on its PR. */
  tried?: Tries;
  answers: Answer[];
  /** The doubts of the open PR that no person has accepted. */
  doubts?: Doubt[];
  note?: string;
  /** What people have told earlier runs on its branch, and the unmet criteria that they have accepted. Oldest first. */
  told?: string[];
}

/** A booked PRD that can no longer run when its slot comes. Its run is recorded as missed, with this reason. */
export class NotStartable extends AfkError {}

/** Where runs take place, and who does them. */
export interface Target {
  /** owner/name */
  repo: string;
  repoUrl: string;
  worker: Worker;
  /** The cloud environment of routines. */
  environment?: string;
  local?: LocalSettings;
}

/** A booking as the planner knows it, before a runner puts it in its own terms. */
export interface Job {
  /** Made afresh by each plan. It tells which trigger an interrupted apply made. */
  key: string;
  night: string;
  slot: number;
  /** The end of its window. A run that `afk run` starts has none. */
  closes?: number;
  timezone: string;
  model?: string;
  /** Locked paths that this run may change, beside those of afk.yaml. */
  unlock?: string[];
  /** It starts although the check fails on the base. */
  mend?: boolean;
  /** It waits for CI and the review bots, as a booked run does anyway. */
  wait?: boolean;
  target: Target;
  work: Work;
}

const repoKey = (url = ""): string => url.toLowerCase().replace(/(\.git)?\/?$/, "");

/** GitHub's names have no case, and a URL may end in `.git` or a slash. */
export const sameRepo = (a: string | undefined, b: string | undefined): boolean => repoKey(a) === repoKey(b);
