// A real agent in a sandbox's world, with a scripted model.
import { onTestFinished, vi } from "vitest";
import { agentFor } from "../../src/run/agents/registry.ts";
import { startModel } from "../kit/model.mjs";
import { sandboxWorld, writeFiles } from "../run/sandbox/world.mjs";

/** How each agent's model runs a command, gives a verdict, and is refused. */
export const DIALECTS = {
  claude: {
    shell: (command) => ({ tool: "Bash", input: { command } }),
    answer: (input) => ({ tool: "StructuredOutput", input }),
    read: (path) => ({ tool: "Read", input: { file_path: path } }),
    verdict: (result, summary) => ({ tool: "StructuredOutput", input: { result, summary } }),
    limit: {
      status: 429,
      headers: { "retry-after": "3600" },
      error: { type: "rate_limit_error", message: "Slow down" },
    },
    noCredit: { status: 400, error: { type: "invalid_request_error", message: "Your credit balance is too low" } },
  },
  codex: {
    shell: (cmd) => ({ tool: "exec_command", input: { cmd, yield_time_ms: 30_000 } }),
    answer: (form) => ({ text: JSON.stringify(form) }),
    read: (path) => ({ tool: "exec_command", input: { cmd: `cat ${path}`, yield_time_ms: 30_000 } }),
    verdict: (result, summary) => ({ text: JSON.stringify({ result, summary }) }),
    limit: { status: 429, error: { type: "usage_limit_reached", message: "Slow down", plan_type: "plus" } },
    noCredit: { status: 429, error: { type: "insufficient_quota", code: "insufficient_quota", message: "No quota" } },
  },
};

/** `turn(steps)` has the model play the steps in order, and repeat the last one if that is a refusal. */
export async function agentWorld(name, settings, options) {
  let steps = [];
  const model = await startModel(() => (steps[0]?.status ? steps[0] : (steps.shift() ?? { text: "That is all." })));
  onTestFinished(model.close);
  const world = await sandboxWorld(settings, options);
  for (const [key, value] of Object.entries({ ...model.claudeEnv, CLAUDE_CODE_MAX_RETRIES: "0" }))
    vi.stubEnv(key, value);
  writeFiles(world.home, { ".codex/config.toml": model.codexConfig });
  const agent = agentFor(name);
  const log = [];
  const play = (next) => {
    steps = [...next];
  };
  const turn = (next, more) => {
    play(next);
    const fixed = { sandbox: world.sandbox, prompt: "Build the cart.", prd: "001", task: "01", overage: "wait" };
    return agent.turn({ ...fixed, timeout: 60_000, log: (line) => log.push(line), ...more });
  };
  return { ...world, agent, model, log, play, turn, lastRequest: () => JSON.stringify(model.requests.at(-1)) };
}
