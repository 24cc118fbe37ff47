import type { Todo } from "../generated/schemas.ts";
import type { Assurance } from "./doubt.ts";
import type { JointCheck } from "./joint-check.ts";

/**
 * - `scheduled`: no worker has touched it.
 * - `working`: in progress, with no outcome.
 * - `ended`: it has an outcome.
 * - `released`: given up before any worker touched it.
 * - `handed-back`: set by a tracker whose workers bypass the ledger, where the claim is off after the slot.
 * - `broken`: it cannot be read; `problem` says why.
 */
export type Phase = "scheduled" | "working" | "ended" | "released" | "handed-back" | "broken";

/** Why a follow-up goes back to a branch. */
export const TODOS = ["conflict", "red-ci", "review", "slices", "doubts"] as const satisfies Todo[];

/** What one of afk's own workers was sent to do. An entry of `/afk-worker` has none. */
export interface Assignment {
  branch: string;
  /** Empty for a build. */
  todo: Todo[];
  /** The PRD that it is stacked on. */
  after?: string;
  /** The names of the red checks that it was given, each as often as it was given. */
  checks: string[];
  /** When the newest review comment that it was given was written. */
  reviewsUpTo?: number;
  /** How often it was given the findings of review bots. */
  botRounds?: number;
  /** Started by `afk run`, so it is no booking of the night and holds no slot. */
  onDemand?: boolean;
}

/** Why a run of afk's own workers did not end in success. */
export const CAUSES = [
  "question",
  "slice-failed",
  "red-at-start",
  "budget",
  "window",
  "signed-out",
  "stopped",
  "not-delivered",
  "error",
] as const;
export type Cause = (typeof CAUSES)[number];

/** By slice, a short hash of its text. It tells whether a slice has been edited since. */
export type Fingerprints = Record<string, string>;

/** The most that is written or read of a halt report, a question or an answer. */
export const REPORT_BYTES = 64 * 1024;

export interface Question {
  /** Undefined where it is about the whole PRD. */
  slice?: string;
  question: string;
}

export interface Answer extends Question {
  answer: string;
}

export interface Usage {
  tokens?: number;
  dollars?: number;
}

/** What a run has done and found, as its entry keeps it. */
interface RunAccount extends Usage, Assurance {
  cause?: Cause;
  pr?: string;
  closed: string[];
  needsInfo: string[];
  /** The PRD's slices that were still open at the end of the run. */
  left: string[];
  questions: Question[];
  rca?: string;
  /** The commit on which the check passed. */
  checked?: string;
}

/** What a local run records at its end. */
export interface RunResult extends RunAccount {
  outcome: "success" | "halt-3a" | "halt-3d";
  startedAt: number;
  endedAt: number;
}

/** Kept in the entry, so that a machine which cannot see the trigger can tell whether the run may still start. */
export interface RunnerTerms {
  /** It may be one that this release does not have. */
  runner?: string;
  /** The end of its window. */
  closes?: number;
}

export interface Entry extends RunAccount, RunnerTerms {
  night: string;
  /** The PRD's id. */
  id: string;
  path: string;
  /** It was set aside when its PRD was booked again for the same night. */
  earlier?: boolean;
  text: string;
  title: string;
  phase: Phase;
  problem?: string;
  /** `trigger` and `slot` come from the manifest row where the entry lacks them. */
  trigger?: string;
  slot?: number;
  /** `success`, `halt-3d` and so on; undefined while pending. */
  outcome?: string;
  startedAt?: number;
  endedAt?: number;
  /** Set where the worker itself put the RCA on the tracker. */
  rcaPosted?: boolean;
  reconciled: boolean;
  /** Whether the night's manifest has its row. A cancel drops the row; a release from outside keeps it. */
  listed: boolean;
  /** Set where `runner` is none of this release's. Its trigger is then out of reach, as a teammate's is. */
  hasUnknownRunner?: boolean;
  /** Whether the commit that brought its trigger id has the user's author email. False where that is not known. */
  mine: boolean;
  /** The time of that commit. */
  bookedAt?: number;

  // Only afk's own workers and the morning's commands add the rest.
  assignment?: Assignment;
  fingerprints?: Fingerprints;
  answers: Answer[];
  jointCheck?: JointCheck;
  /** Why it did not start. */
  missed?: string;
  /** Reconciling left its halt out of the tracker, so the queue must heed it here. */
  haltsInLedger?: boolean;
  /** It was given up with `afk release`, so its question no longer shows. */
  dismissed?: boolean;
}

export const workerStarted = (entry: Entry | undefined): boolean =>
  entry?.phase === "working" || entry?.phase === "ended";

/** It holds its PRD, and waits for a worker. */
export const isBooked = ({ phase, reconciled }: Entry): boolean => phase === "scheduled" && !reconciled;
