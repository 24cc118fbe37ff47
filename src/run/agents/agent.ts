// What a run knows of the program that edits code.
import type { Usage } from "../../model/entry.ts";
import type { OnLine } from "../process/output.ts";
import type { Attempt } from "../sandbox/probe.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";

export interface AgentUsage extends Usage {
  /** For an agent that reports no cost: dollars by its tokens. They count against the budget, and are never shown. */
  estimate?: number;
}

/** Plain JSON, so a run can store it. The usage is what the session has reported so far. */
export interface AgentSession extends AgentUsage {
  id: string;
}

export interface Turn {
  sandbox: Sandbox;
  prompt: string;
  prd: string;
  /** A slice's id, or a step's name. */
  task: string;
  /** Set for a session that only reads, as the inspector's does. It is the JSON schema of the answer. */
  form?: object;
  /** The session to go on with, from an earlier reply. */
  session?: AgentSession;
  model?: string;
  /** The dollars that are left for this turn. */
  budget?: number;
  /** Gets the turn's usage so far whenever it grows, since a turn that is killed gives no reply. */
  onUsage?(usage: AgentUsage): void;
  overage: "wait" | "allow";
  /** The longest that the turn may take, in milliseconds. */
  timeout: number;
  signal?: AbortSignal;
  /** Gets printable lines, in a bounded amount. */
  log: OnLine;
}

export type TurnResult =
  | "done"
  | "already-done"
  | "blocked"
  /** The usage limit, or the start of paid extra usage. */
  | "limit"
  /** The model's service fails, or cannot be reached. */
  | "outage"
  | "budget"
  /** Also an account with no credit. */
  | "signed-out"
  /** The service or a gateway would refuse any task, as for a model that the account lacks. */
  | "refused"
  | "timeout"
  | "aborted"
  | "failed";

export interface Verdict {
  result: TurnResult;
  /** The agent's own words, cut to 8,000 characters, or why it gave none. It may be empty. */
  summary: string;
  /** The subject of its commit. */
  title?: string;
  /** The repo's PR template, filled in, or an open PR's revised title and summary. */
  description?: string;
  /** To review threads, each by the id of its first comment. */
  replies?: { id: string; text: string }[];
  /** The slice's boxes that the agent did not do, as it names them. */
  left?: string[];
  /** When a limit ends, where the agent says so. */
  resetsAt?: number;
  /** For a turn with a `form`: what the agent filled in, which nobody has validated. */
  answer?: unknown;
}

export interface Reply extends Verdict {
  /** Missing where there is nothing to go on with, so that the next turn needs the whole prompt. */
  session?: AgentSession;
  /** Of this turn alone. */
  usage: AgentUsage;
}

export interface Account {
  /** `unknown` for a command, or a provider of the user's own. */
  pays: "login" | "api-key" | "unknown";
  /** For the plan, such as "your Claude login". */
  payer: string;
  /** When the login ends, where the agent says so. */
  expiresAt?: number;
}

export interface Agent {
  /** `claude`, `codex`, or the command line. */
  name: string;
  /** How afk knows what a turn costs. With `unknown`, no budget can be kept. */
  cost: "reported" | "estimated" | "unknown";
  /** The sentence of a prompt that says how to give the verdict. */
  howToAnswer: string;
  /** Refuses unless it is installed and signed in. It calls no model. */
  account(): Promise<Account>;
  turn(turn: Turn): Promise<Reply>;
}

/** An agent that afk knows by name, and that confines its commands itself. */
export interface NamedAgent extends Agent {
  /** The folder of a repo that steers its sessions. It is a locked path. */
  settingsFolder: string;
  /** The variable that moves its login out of home. Confined commands cannot read where it points. */
  loginVariable: string;
  /** The system on which afk cannot carry a port of this machine into the agent's sandbox. */
  lacksLocalPortsOn?: NodeJS.Platform;
  /** What a job on a hosted machine needs in order to run it. */
  hosted: {
    /** At the version that afk is tested with. */
    npm: string;
    /** Any one of these secrets signs it in. Of two, it takes the first. */
    keys: [string, ...string[]];
    /** Variables by which a workflow points it at another provider, which needs none of the keys. */
    provider: RegExp;
  };
  /** Tries its sandbox for pre-flight. It calls no model. */
  trial: Attempt;
}
