import type { Diagnostic } from "../generated/schemas.ts";
import type { Forecast } from "./forecast.ts";
import type { Prd, Role, Slice } from "./prd.ts";

export interface Job {
  night: string;
  prd: Prd;
  /** owner/name */
  repo: string;
}

/** The program that a routine starts. Every method is pure. */
export interface Worker {
  readonly name: "afk-worker" | "builtin";
  /** Files under docs/agents that it cannot do without. */
  readonly docs: string[];
  /** The other files that it needs in its clone, and what is wrong with them. */
  readonly files: string[];
  checkFiles(read: (path: string) => string | undefined): Diagnostic[];
  /** Whether it is one of afk's own workers, which take more layouts than `/afk-worker` and can follow up. */
  readonly own: boolean;
  /** The parent's roles from which it can be booked. */
  readonly startsFrom: Role[];
  takes(slice: Slice): boolean;
  /** What it would get done, and where it would refuse or halt. */
  forecast(prd: Prd): Forecast;
  prompt(job: Job): string;
}
