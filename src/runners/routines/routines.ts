import type { RoutineBody } from "../../generated/schemas.ts";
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

/** Signed out, out of quota, denied and no `claude` are thrown as an Outage; a refused call as an AfkError. */
export interface Routines {
  list(): Promise<{ routines: Routine[]; cutShort: boolean }>;
  /** Undefined where it is gone, or belongs to another login. */
  get(trigger: string): Promise<Routine | undefined>;
  /** Creates it switched off. Waits out the creation limit, and looks for a lost create before repeating it. */
  create(body: RoutineBody): Promise<Routine>;
  /** Switches it on at the body's time. `rewrite` sends the body's `job_config` too. Returns the echo, unchecked. */
  arm(trigger: string, body: RoutineBody, options: { clearConnectors: boolean; rewrite: boolean }): Promise<Routine>;
  /** Throws unless the echo shows it switched off. Undefined where it is gone. */
  disarm(trigger: string): Promise<Routine | undefined>;
  /** Fires it now, even if it is switched off, and returns the run's session. It is never repeated. */
  run(trigger: string): Promise<string>;
  /** The session of its newest run. */
  newestRun(trigger: string): Promise<string | undefined>;
  /** The newest page of a run's log. `older` is the cursor of the page before it, where there is one. */
  runLog(session: string, cursor?: string): Promise<{ text: string; older?: string }>;
}

export interface Call {
  action: "list" | "get" | "create" | "update" | "run" | "list_runs" | "get_run_log";
  trigger_id?: string;
  session_id?: string;
  cursor?: string;
  body?: object;
}

/** One call to the service, with no retry. A plain AfkError means that the call may have been made. */
export type Transport = (call: Call) => Promise<{ status: number; json: unknown; summary?: string }>;
