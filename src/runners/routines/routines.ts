import type { Trigger } from "../runner.ts";

export const routineUrl = (trigger: string): string => `https://claude.ai/code/routines/${trigger}`;

export const sessionUrl = (session: string): string => `https://claude.ai/code/${session}`;

/** Its `key` is the uuid of its prompt event. */
export interface Routine extends Trigger {
  name: string;
  lastRun?: { status: string; failureReason?: string; session?: string };
  /** The service's code for why it suspended the routine or switched it off, other than that it fired. */
  stoppedBecause?: string;
  prompt?: string;
  environment?: string;
  model?: string;
  connectors: string[];
}

export interface Call {
  action: "list" | "get" | "create" | "update" | "run" | "list_runs" | "get_run_log";
  trigger_id?: string;
  session_id?: string;
  cursor?: string;
  body?: object;
}

export interface ServiceReply {
  status: number;
  json: unknown;
  summary?: string;
}

/** One call to the service, with no retry. A plain AfkError means that the call may have been made. */
export type Transport = (call: Call) => Promise<ServiceReply>;
