// One task's session with the agent, through usage limits and within the budget.
import { isDeepStrictEqual } from "node:util";
import { AfkError } from "../../core/diagnostics.ts";
import { joined, sentence, shortened } from "../../core/text.ts";
import { MINUTE } from "../../core/time.ts";
import { inZone } from "../../core/zone.ts";
import type { LocalSettings } from "../../generated/schemas.ts";
import type { Agent, AgentSession, AgentUsage, Reply } from "../agents/agent.ts";
import { agentFor } from "../agents/registry.ts";
import { budgetOf } from "../budget.ts";
import type { Run } from "../context.ts";
import { Halt, haltIfDiskIsFull } from "../halt.ts";
import { AFTER_PAUSE } from "../prompts/prompts.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { timeoutOf } from "../timeouts.ts";
import { waitUntil } from "../waiting.ts";

/** `length` holds where the agent names no time. */
const PAUSES = {
  limit: { length: 15 * MINUTE, why: "the usage limit is reached" },
  outage: { length: 5 * MINUTE, why: "the model's service is down or out of reach" },
};

const LONGEST_REASON = 200;

export interface Answered extends Reply {
  result: "done" | "already-done" | "blocked" | "timeout" | "failed";
}

const outOfBudget = (budget = 0): Halt =>
  new Halt({ cause: "budget", reason: `The budget of $${budget} for one run is spent.` });

/** The service's own words are in the reason, which is what `status` shows. */
function turnedAway(result: "signed-out" | "refused", summary: string): Halt {
  const [cause, what] =
    result === "refused"
      ? (["error", "The agent cannot use its model."] as const)
      : (["signed-out", "The agent is signed out, or has no credit."] as const);
  const words = shortened(summary, LONGEST_REASON);
  const output = words === summary ? undefined : summary;
  return new Halt({ cause, reason: words ? `${what} ${sentence(words)}` : what, output });
}

/** The dollars that this run may spend. Asking what pays also finds an agent that is signed out or gone. */
export async function askBudget(settings: LocalSettings, agent: Agent): Promise<number | undefined> {
  try {
    return budgetOf(settings, { agent, account: await agent.account() });
  } catch (error) {
    if (!(error instanceof AfkError)) throw error;
    const [{ summary, fix, command }] = error.diagnostics;
    throw new Halt({ cause: "signed-out", reason: joined(" ", [sentence(summary), fix, command]) });
  }
}

/** Neither a usage limit nor an outage is a slice's fault, so both are waited out. */
async function pause({ request, ports, log, signal }: Run, label: string, kind: keyof typeof PAUSES, reply: Reply) {
  const { resetsAt = 0, summary } = reply;
  const now = ports.clock.now();
  const until = resetsAt > now ? resetsAt : now + PAUSES[kind].length;
  const time = inZone(until, request.timezone).toFormat("ccc HH:mm");
  const { why } = PAUSES[kind];
  if (request.closes && until >= Date.parse(request.closes)) {
    const reason = `The night's window closes before ${time}, when the agent could go on: ${why}.`;
    throw new Halt({ cause: "window", reason, output: summary });
  }
  log.step(`${label}: ${why}, so the run waits until ${time}`);
  log.detail(summary);
  ports.paused({ kind, until });
  await waitUntil(until, ports.clock, signal);
  ports.paused(undefined);
  if (!signal.aborted) log.step(`${label}: the agent goes on`);
}

interface Topic {
  /** A slice's id, or a step's name. */
  task: string;
  label: string;
  prompt: string;
  agent: LocalSettings["agent"];
  sandbox(): Promise<Sandbox>;
  /** Set for a session that only reads. */
  form?: object;
  /** Called after each turn, however it ended. */
  afterTurn?(): Promise<void>;
}

/** Each call is a turn. `feedback` says what is wrong with the turn before it. */
export function conversation(run: Run, topic: Topic) {
  const { task, label, prompt, form } = topic;
  const { request, progress, log, signal } = run;
  const agent = agentFor(topic.agent);
  // The model is one of the builder's, which another program would not know.
  const model = isDeepStrictEqual(topic.agent, request.settings.agent) ? request.model : undefined;
  let session: AgentSession | undefined;

  async function turn(said: string, budget: number | undefined): Promise<Reply> {
    const { usage } = progress;
    const left = budget === undefined ? undefined : budget - (usage.dollars ?? 0) - (usage.estimate ?? 0);
    if (left !== undefined && left <= 0) throw outOfBudget(budget);
    const before = { ...usage };
    function onUsage(ofTurn: AgentUsage): void {
      for (const key of ["tokens", "dollars", "estimate"] as const)
        if (ofTurn[key] !== undefined) usage[key] = (before[key] ?? 0) + ofTurn[key];
      run.save();
    }
    const reply = await agent.turn({
      sandbox: await topic.sandbox(),
      prompt: `${said}\n\n${agent.howToAnswer}\n`,
      prd: progress.work.prd.id,
      task,
      session,
      form,
      model,
      budget: left,
      onUsage,
      overage: request.settings.overage,
      timeout: timeoutOf(request.settings, "turn"),
      signal,
      log: log.detail,
    });
    session = reply.session;
    onUsage(reply.usage);
    run.clone.reclaim();
    haltIfDiskIsFull(run.clone.root);
    await topic.afterTurn?.();
    return reply;
  }

  return async (feedback?: string): Promise<Answered> => {
    for (let news = [feedback]; ; news = [feedback, AFTER_PAUSE]) {
      signal.throwIfAborted();
      const budget = await run.budgetFor(agent);
      const reply = await turn(joined("\n\n", [session ? "" : prompt, ...news]), budget);
      const { result, summary } = reply;
      if (result === "aborted") throw signal.reason;
      if (result === "budget") throw outOfBudget(budget);
      if (result === "signed-out" || result === "refused") throw turnedAway(result, summary);
      if (result !== "limit" && result !== "outage") return { ...reply, result };
      await pause(run, label, result, reply);
    }
  };
}
