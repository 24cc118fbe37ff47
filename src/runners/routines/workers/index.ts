import type { Diagnostic } from "../../../generated/schemas.ts";
import type { Read } from "../../../git/agent-docs.ts";
import type { Job } from "../../../model/job.ts";
import type { Worker } from "../../../model/worker.ts";
import { afkWorker } from "./afk-worker.ts";
import { builtin } from "./builtin.ts";

/** The program that a routine starts. Every method is pure. */
export interface CloudWorker extends Worker {
  readonly name: "afk-worker" | "builtin";
  /** Files under docs/agents that it cannot do without. */
  readonly docs: string[];
  /** The other files that it needs in its clone. */
  readonly files: string[];
  /** What in its clone would stop every run. */
  checkFiles(read: Read): Diagnostic[];
  /** What may stop a run, but is no reason to refuse a booking. */
  advice(read: Read): Diagnostic[];
  promptFor(job: Job): string;
}

export const WORKERS: Record<CloudWorker["name"], CloudWorker> = { "afk-worker": afkWorker, builtin };
