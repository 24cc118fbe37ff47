import { AfkError } from "../../core/diagnostics.ts";
import { MINUTE } from "../../core/time.ts";
import type { LocalSettings } from "../../generated/schemas.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import type { AgentUsage, TurnResult } from "./agent.ts";
import { agentFor } from "./registry.ts";

const PROMPT =
  'This is a test of the connection. Change nothing. Your verdict is "already-done", with the summary "ok".';

const FIXES: Partial<Record<TurnResult, string>> = {
  limit: "Try again once the usage limit has reset.",
  outage: "Its service fails or cannot be reached. Check the network, and try again later.",
  refused: "Check the model's name, the account's access to it, and any gateway's settings.",
  "signed-out": "Sign in again, or check the account's credit.",
};

/** One tiny turn, started as a run would start it. It refuses unless the agent answers. */
export async function liveCall(
  { agent: setting, overage }: LocalSettings,
  sandbox: Sandbox,
  signal?: AbortSignal,
): Promise<AgentUsage> {
  const agent = agentFor(setting);
  const prompt = `${PROMPT} ${agent.howToAnswer}`;
  const { result, summary, usage } = await agent.turn({
    sandbox,
    prompt,
    prd: "test",
    task: "test",
    overage,
    budget: 1,
    timeout: 2 * MINUTE,
    signal,
    log() {},
  });
  if (result === "done" || result === "already-done") return usage;
  throw new AfkError({
    summary: `${agent.name} did not answer a test call`,
    output: summary || undefined,
    fix: FIXES[result] ?? "Run the agent by hand, and mend what it reports.",
  });
}
