// One task's session with the agent, through usage limits and within the budget.
import { AfkError } from "../../core/diagnostics.ts";
import { sentence } from "../../core/text.ts";
import { MINUTE } from "../../core/time.ts";
import { inZone } from "../../core/zone.ts";
import type { Agent, Reply, Session } from "../agents/agent.ts";
import { agentFor } from "../agents/registry.ts";
import { LONGEST_WAIT } from "../bench.ts";
import { budgetOf } from "../budget.ts";
import type { Run } from "../context.ts";
import { Halt, haltIfDiskIsFull } from "../halt.ts";
import { AFTER_PAUSE } from "../prompts/prompts.ts";
import { waitUntil } from "../waiting.ts";

const USUAL_PAUSE = 15 * MINUTE;

export interface Answered extends Reply {
  result: "done" | "already-done" | "blocked" | "silent" | "failed";
}

const outOfBudget = (budget = 0): Halt =>
  new Halt({ cause: "budget", reason: `The budget of $${budget} for one run is spent.` });

/** The dollars that this run may spend. Asking what pays also finds an agent that is signed out or gone. */
async function askBudget(run: Run, agent: Agent): Promise<number | undefined> {
  try {
    const { pays } = await agent.account();
    return agent.reportsCost ? budgetOf(run.request.settings, pays) : undefined;
  } catch (error) {
    if (!(error instanceof AfkError)) throw error;
    const [{ summary, fix, command }] = error.diagnostics;
    throw new Halt({ cause: "signed-out", reason: [sentence(summary), fix, command].filter(Boolean).join(" ") });
  }
}

async function waitForReset(
  { request, ports, log, signal }: Run,
  label: string,
  { resetsAt = 0, summary }: Reply,
): Promise<void> {
  const now = ports.clock.now();
  const until = resetsAt > now ? resetsAt : now + USUAL_PAUSE;
  const time = inZone(until, request.timezone).toFormat("ccc HH:mm");
  // An outage of the service is reported as a limit with no end.
  const what = resetsAt > now ? "the usage limit holds" : "a usage limit or an outage holds";
  if (request.closes && until >= Date.parse(request.closes))
    throw new Halt({
      cause: "window",
      reason: `The night's window closes before ${time}, and ${what} until then.`,
      output: summary,
    });
  log.step(`${label}: ${what}, so the run waits until ${time}`);
  log.detail(summary);
  ports.paused(until);
  await waitUntil(until, ports.clock, signal);
  ports.paused(undefined);
  if (!signal.aborted) log.step(`${label}: the agent goes on`);
}

interface Topic {
  /** A slice's id, or a follow-up's code. */
  task: string;
  label: string;
  prompt: string;
  /** Called after each turn, however it ended. */
  afterTurn(): Promise<void>;
}

/** Each call is a turn. `feedback` says what is wrong with the turn before it. */
export function conversation(run: Run, { task, label, prompt, afterTurn }: Topic) {
  const { request, progress, log, signal } = run;
  const agent = agentFor(request.settings.agent);
  let session: Session | undefined;

  async function turn(said: string, budget: number | undefined): Promise<Reply> {
    const { usage } = progress;
    const left = budget === undefined ? undefined : budget - (usage.dollars ?? 0);
    if (left !== undefined && left <= 0) throw outOfBudget(budget);
    const reply = await agent.turn({
      sandbox: (await run.bench()).sandbox,
      prompt: `${said}\n\n${agent.howToAnswer}\n`,
      prd: progress.work.prd.id,
      task,
      session,
      model: request.model,
      budget: left,
      overage: request.settings.overage,
      silence: LONGEST_WAIT,
      signal,
      log: log.detail,
    });
    session = reply.session;
    for (const key of ["tokens", "dollars"] as const)
      if (reply.usage[key] !== undefined) usage[key] = (usage[key] ?? 0) + reply.usage[key];
    run.save();
    run.clone.restoreSettings();
    haltIfDiskIsFull(run.clone.root);
    await afterTurn();
    return reply;
  }

  return async (feedback?: string): Promise<Answered> => {
    for (let news = [feedback]; ; news = [feedback, AFTER_PAUSE]) {
      signal.throwIfAborted();
      run.budget ??= { dollars: await askBudget(run, agent) };
      const budget = run.budget.dollars;
      const reply = await turn([session ? "" : prompt, ...news].filter(Boolean).join("\n\n"), budget);
      const { result, summary } = reply;
      if (result === "aborted") throw signal.reason;
      if (result === "budget") throw outOfBudget(budget);
      if (result === "signed-out")
        throw new Halt({ cause: "signed-out", reason: "The agent is signed out, or has no credit.", output: summary });
      if (result !== "limit") return { ...reply, result };
      await waitForReset(run, label, reply);
    }
  };
}
