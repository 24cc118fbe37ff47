import type { RoutineBody } from "../../generated/schemas.ts";

export const routineUrl = (trigger: string): string => `https://claude.ai/code/routines/${trigger}`;

export interface Routine {
  id: string;
  name: string;
  enabled: boolean;
  runOnceAt?: number;
  nextRunAt?: number;
  /** Set once it has fired: `last_fired_at`, else its scheduled time. */
  firedAt?: number;
  lastRun?: { status: string; failureReason?: string };
  /** The uuid of its prompt event. */
  uuid?: string;
  prompt?: string;
  repoUrl?: string;
  environment?: string;
  model?: string;
  connectors: string[];
}

export interface RoutinesReader {
  list(): Promise<{ routines: Routine[]; cutShort: boolean }>;
  /** Undefined where it is gone, or belongs to another login. */
  get(trigger: string): Promise<Routine | undefined>;
}

/** Signed out, out of quota, denied and no `claude` are thrown as an Outage; a refused call as an AfkError. */
export interface Routines extends RoutinesReader {
  /** Creates it switched off. Waits out the creation limit, and looks for a lost create before repeating it. */
  create(body: RoutineBody): Promise<Routine>;
  /** Switches it on at the body's time. `rewrite` sends the body's `job_config` too. Returns the echo, unchecked. */
  arm(trigger: string, body: RoutineBody, options: { clearConnectors: boolean; rewrite: boolean }): Promise<Routine>;
  /** Throws unless the echo shows it switched off. Undefined where it is gone. */
  disarm(trigger: string): Promise<Routine | undefined>;
}

export interface Call {
  action: "list" | "get" | "create" | "update";
  trigger_id?: string;
  body?: object;
}

/** One call to the service, with no retry. A plain AfkError means that the call may have been made. */
export type Transport = (call: Call) => Promise<{ status: number; json: unknown }>;
