import type { Clock } from "../core/time.ts";
import type { Repo } from "../git/repo.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { RunResult } from "../model/entry.ts";
import type { Work } from "../model/job.ts";
import type { Labels, Prd } from "../model/prd.ts";
import type { Pulls, PullWriter } from "../model/pull.ts";
import type { Worker } from "../model/worker.ts";
import type { Tracker } from "../trackers/tracker.ts";
import type { AgentUsage } from "./agents/agent.ts";

/** A run waits out the usage limit or an outage of the model's service, or waits for CI. */
export interface Pause {
  kind: "limit" | "outage" | "ci";
  until: number;
}

export interface RehearsalPorts {
  /** Its own, outside the repo. */
  folder: string;
  /** afk's package cache, which the runs of a repo share. */
  cache: string;
  /** More folders that confined commands may not read, such as those of other runs. */
  hidden: string[];
  /** The user's checkout. Only its git settings are used, and nothing is written to its files or branches. */
  repo: Repo;
  clock: Clock;
  signal?: AbortSignal;
  /** Gets one plain line for each step. */
  progress(line: string): void;
}

export interface RunPorts extends RehearsalPorts {
  trigger: string;
  ledger: Ledger;
  tracker: Tracker;
  pulls: Pulls;
  pullWriter: PullWriter;
  labels: Labels;
  worker: Worker;
  /** Stops the run, which then delivers and records what it has finished. */
  signal: AbortSignal;
  /** Throws NotStartable where the PRD can no longer run. */
  readWork(): Promise<Work>;
  /** The PRD as the tracker has it by now. Undefined where it is gone. */
  readPrd(): Promise<Prd | undefined>;
  /** The folders of the PRD's earlier runs on this machine, oldest first. They hold patches, and commits that were not pushed. */
  earlierRuns?: string[];
  /** Set where its folder goes with its machine. It tells the halt report what becomes of work that was not pushed. */
  whatIsKept?: string;
  /** Set where its pushes start no workflow of GitHub Actions, so checks that have not shown up never will. */
  startsNoWorkflows?: boolean;
  /** What this run has used on a machine that is gone. It counts against the budget. */
  spent?: AgentUsage;
  /** When the next run is due that has to wait for this one, or its machine goes away. */
  nextSlot?(): number | undefined;
  /** Undefined once it goes on. */
  paused(pause: Pause | undefined): void;
}

export interface EndedRun {
  kind: "ended";
  result: RunResult;
  summary: string;
  /** What the command that stopped it printed, and the edit that would mend that. */
  explanation?: { output: string; fix?: string };
  /** Its PR leaves nothing open, passed the clean check and has no doubt. */
  complete: boolean;
  /** The clone, where it holds commits that could not be pushed. */
  kept?: string;
}

/** `summary` is one line for a person. `not-ours` has touched nothing, since its booking is gone. */
export type RunEnd = EndedRun | { kind: "missed" | "not-ours"; summary: string };
