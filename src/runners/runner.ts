// What afk needs of a place where bookings run.
import type { Check, Diagnostic, LocalRequest, RoutineBody, RunnerName } from "../generated/schemas.ts";
import type { Entry } from "../model/entry.ts";
import type { Job } from "../model/job.ts";

/** A job in a runner's own terms, as a plan shows it. Only that runner looks inside. */
export type Request = RoutineBody | LocalRequest;

/** A booking as its runner holds it: a routine, or a job that waits on this machine. A runner adds its own fields. */
export interface Trigger {
  id: string;
  /** Undefined for a routine that is no worker. */
  prd?: string;
  /** With no credentials in it. */
  repoUrl?: string;
  /** The `key` of the job that it was made from. */
  key?: string;
  /** Whether it is armed. One that has fired switches itself off. */
  enabled: boolean;
  runOnceAt?: number;
  nextRunAt?: number;
  firedAt?: number;
  /** It fired, but the runner started no worker. */
  refused?: boolean;
  /** As it was approved, where the runner keeps that. */
  request?: Request;
  /** `afk run` started it, so it holds no slot. */
  onDemand?: boolean;
  /** It is armed or under way, but the process that should run it is dead. `wake` mends that. */
  unattended?: boolean;
}

export interface TriggerDifference {
  field: "enabled" | "time" | "prompt" | "repo" | "environment" | "model" | "connectors" | "settings" | "outsiders";
  message: string;
}

/** The pure half of a runner, which the planner and the views use. */
export interface RunnerRules<R extends Request = Request, T extends Trigger = Trigger> {
  readonly name: RunnerName;
  /** What the docs call one of its triggers, such as "routine". */
  readonly noun: string;
  /** What the ids of its triggers start with, such as "trig_". */
  readonly idPrefix: string;
  /** Where a person can see the trigger. */
  url(id: string): string | undefined;
  /** The page of the run itself, where its entry names one. */
  runUrl?(entry: Entry): string | undefined;
  /** `keep` is the job's trigger, given where the tracker is in doubt and the trigger's prompt should stay. */
  request(job: Job, keep?: T): R;
  movedTo(request: R, slot: string): R;
  keyOf(request: R): string | undefined;
  /** All that the request would do, without its time and key. Two plans agree where this does. */
  substanceOf(request: R): string;
  /** What `--diff` shows of it, where that is worth reading. */
  promptOf(request: R): string | undefined;
  /** Every way in which the trigger would not run as the request says. */
  differences(trigger: T, request: R, options: { clearConnectors: boolean }): TriggerDifference[];
}

/** What a runner knows of a run beyond the ledger. It is private: for the screen, and never for a file. */
export interface RunReport {
  /** `paused` waits for a usage limit, and `dead` has lost its process without an end. */
  state: "armed" | "off" | "gone" | "running" | "paused" | "dead" | "ended";
  /** Whole sentences: why it did not start, why it waits and until when, or why it ended. */
  reason?: string;
  /** The run's own page. */
  url?: string;
  /** Nothing is alive to start it or to go on with it. */
  unattended?: boolean;
}

export interface Listing<T extends Trigger = Trigger> {
  /** Those of the account or the machine, whatever their repo. */
  triggers: T[];
  /** The runner may hold more triggers than it listed, so one that is missing here may still exist. */
  cutShort: boolean;
}

/** What a plan should say of a night with some requests, such as who pays, or a limit that will still hold. */
export interface Outlook {
  /** What a person approves with the bookings, by name. */
  terms?: Record<string, string>;
  notes: string[];
  warnings: Diagnostic[];
}

export interface RunnerReader<R extends Request = Request, T extends Trigger = Trigger> {
  list(): Promise<Listing<T>>;
  /** Undefined where it is gone, or is somebody else's. */
  get(id: string): Promise<T | undefined>;
  /** The runner's part of pre-flight. It never throws. */
  checks(): Promise<Check[]>;
  outlook(requests: R[]): Promise<Outlook>;
  report(id: string): Promise<RunReport>;
  /** The run's readable log, a line at a time. With `follow` it goes on until the run ends. */
  log(id: string, options: { follow: boolean }): AsyncIterable<string>;
}

/** A failure that every later call would meet too is thrown as an Outage. */
export interface Runner<R extends Request = Request, T extends Trigger = Trigger> extends RunnerReader<R, T> {
  /** Called once, after approval and before the first booking. It throws where these requests could not run. */
  rehearse?(requests: R[]): Promise<void>;
  /** Creates it switched off. */
  create(request: R): Promise<T>;
  /** Switches it on at the request's time. `rewrite` stores the rest of the request too. Returns the echo, unchecked. */
  arm(id: string, request: R, options: { clearConnectors: boolean; rewrite: boolean }): Promise<T>;
  /** Throws unless it is switched off afterwards. Undefined where it is gone. A run that is under way goes on. */
  disarm(id: string): Promise<T | undefined>;
  /** Ends a run that is under way, and waits until it has recorded what it did. */
  stop?(id: string): Promise<void>;
  /** Makes sure that something is alive to run this repo's armed and interrupted triggers. */
  wake?(): Promise<void>;
  /** For `doctor --live`. `approve` asks the person, and throws where they decline. */
  liveChecks(approve: (question: string) => Promise<void>): Promise<Check[]>;
}
