import type { Diagnostic } from "../../../generated/schemas.ts";
import type { Job } from "../../../model/job.ts";
import type { Prd } from "../../../model/prd.ts";
import type { Worker } from "../../../model/worker.ts";

/** The program that a routine starts. Every method is pure. */
export interface CloudWorker extends Worker {
  readonly name: "afk-worker" | "builtin";
  /** Files under docs/agents that it cannot do without. */
  readonly docs: string[];
  /** The other files of its clone that decide whether it can run, and what is wrong with them. */
  readonly files: string[];
  checkFiles(read: (path: string) => string | undefined): Diagnostic[];
  promptFor(job: Job): string;
  prompt(job: { night: string; prd: Prd; repo: string }): string;
}
