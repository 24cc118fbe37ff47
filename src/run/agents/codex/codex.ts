import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { AfkError } from "../../../core/diagnostics.ts";
import { textOf } from "../../../core/folders.ts";
import { listAt, parseJson, textAt } from "../../../core/json.ts";
import { ask } from "../../../core/programs.ts";
import { MINUTE } from "../../../core/time.ts";
import { runProgram } from "../../process/program.ts";
import type { Attempt } from "../../sandbox/probe.ts";
import type { Account, NamedAgent, Reply, Turn } from "../agent.ts";
import { converse, executable, hasSandboxCommand } from "../installed.ts";
import { noVerdict, schemaOf, stopped, usageSince, verdict } from "../verdict.ts";
import { codexEvents } from "./events.ts";
import { codexHome, codexSettings } from "./settings.ts";

const METER_MS = 500;

const path = (): string => executable("codex", "Install it with `npm install --global @openai/codex`.");

/** A provider of the user's own needs no login. One that takes a key bills by the token. */
function ownProvider(): Account | undefined {
  const config = textOf(join(codexHome(), "config.toml"));
  const provider = config.split(/^\s*\[/m)[0]?.match(/^\s*model_provider\s*=\s*["']([\w.-]+)/m)?.[1];
  if (!provider || provider === "openai") return undefined;
  const takesKey = /^[^#\n]*\b(?:env_key|experimental_bearer_token)\s*=/m.test(config);
  return { pays: takesKey ? "api-key" : "unknown", payer: `the provider "${provider}" of your codex settings` };
}

async function account(): Promise<Account> {
  const [features, { ok, stdout, stderr }] = await Promise.all([
    ask(path(), ["features", "list"]),
    ask(path(), ["login", "status"]),
  ]);
  // Without its proxy, codex would leave the network open.
  if (!/^network_proxy +(?! |removed)/m.test(features.stdout))
    throw new AfkError({
      summary: "This codex cannot be confined, or does not start",
      output: features.stderr.trim() || undefined,
      fix: "Update it, and check its config.toml.",
      command: "npm install --global @openai/codex",
    });
  const provider = ownProvider();
  if (provider) return provider;
  if (process.env.CODEX_API_KEY) return { pays: "api-key", payer: "an API key (CODEX_API_KEY), per token" };
  if (!ok)
    throw new AfkError({
      summary: "codex is not signed in",
      fix: "Sign in, or set CODEX_API_KEY.",
      command: "codex login",
    });
  return /using an API key/i.test(stdout + stderr)
    ? { pays: "api-key", payer: "an API key, per token" }
    : { pays: "login", payer: "your ChatGPT login" };
}

/** They run outside the sandbox, and codex can only switch them off by name. */
async function mcpServers(): Promise<string[]> {
  const { stdout } = await ask(path(), ["-c", "features.plugins=false", "mcp", "list", "--json"]);
  return listAt(parseJson(stdout)).flatMap((server) => textAt(server, "name") ?? []);
}

async function turn(request: Turn): Promise<Reply> {
  const { sandbox, session, model, budget, signal } = request;
  const schema = join(sandbox.own, "verdict.json");
  writeFileSync(schema, schemaOf(request, true));
  const argv = [
    ...[path(), "exec", ...(session ? ["resume", session.id] : [])],
    ...["--json", "--output-schema", schema, "--skip-git-repo-check", "--ignore-rules"],
    ...codexSettings(sandbox, await mcpServers()),
    ...(model ? [`--model=${model}`] : []),
    "-",
  ];
  const events = codexEvents(request);
  const spent = new AbortController();
  let told = 0;
  // codex has no budget of its own, so afk ends the turn.
  const meter = setInterval(() => {
    const usage = usageSince(session, events.total());
    const { estimate = 0 } = usage;
    if (estimate > told) request.onUsage?.(usage);
    told = estimate;
    if (budget !== undefined && estimate >= budget) spent.abort();
  }, METER_MS);
  const program = { argv, env: { ...process.env, PATH: sandbox.env.PATH } };
  const ended = await converse(request, program, events.read, spent.signal).finally(() => clearInterval(meter));
  const overBudget = spent.signal.aborted && !signal?.aborted ? verdict("budget", "The budget is spent.") : undefined;
  const [id, total] = [events.session(), events.total()];
  return {
    ...(events.ending() ?? overBudget ?? stopped(ended, request) ?? noVerdict(ended)),
    session: id ? { ...session, ...total, id } : undefined,
    usage: usageSince(session, total),
  };
}

const trial: Attempt = async (sandbox, script) => {
  if (!(await hasSandboxCommand("codex", "--permission-profile"))) return { ok: true, tail: "" };
  const { clone, env } = sandbox;
  const argv = [path(), "sandbox", ...codexSettings(sandbox, []), "--", "/bin/sh", "-c", script];
  return runProgram({ argv, cwd: clone, tree: clone, env: { ...process.env, PATH: env.PATH }, total: MINUTE });
};

export const codex: NamedAgent = {
  name: "codex",
  cost: "estimated",
  howToAnswer: "End by giving your verdict as JSON in your last message.",
  settingsFolder: ".codex",
  loginVariable: "CODEX_HOME",
  lacksLocalPortsOn: "linux",
  hosted: { npm: "@openai/codex@0.177.4", keys: ["CODEX_API_KEY"], provider: /^CODEX_HOME$/ },
  account,
  turn,
  trial,
};
