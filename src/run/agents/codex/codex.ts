import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { AfkError } from "../../../core/diagnostics.ts";
import { listAt, parseJson, textAt } from "../../../core/json.ts";
import { textOf } from "../../sandbox/paths.ts";
import type { Account, Agent, Reply, Turn } from "../agent.ts";
import { ask, converse, executable } from "../installed.ts";
import { noVerdict, schemaOf, stopped, usageSince } from "../verdict.ts";
import { codexEvents } from "./events.ts";
import { codexHome, codexSettings } from "./settings.ts";

const path = (): string => executable("codex", "Install it with `npm install --global @openai/codex`.");

/** A provider of the user's own needs no login. */
function ownProvider(): string | undefined {
  const config = textOf(join(codexHome(), "config.toml"));
  const provider = config.split(/^\s*\[/m)[0]?.match(/^\s*model_provider\s*=\s*["']([\w.-]+)/m)?.[1];
  return provider === "openai" ? undefined : provider;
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
  if (provider) return { pays: "unknown", payer: `the provider "${provider}" of your codex settings` };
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
  const { sandbox, session, model } = request;
  const schema = join(sandbox.own, "verdict.json");
  writeFileSync(schema, schemaOf(request));
  const argv = [
    ...[path(), "exec", ...(session ? ["resume", session.id] : [])],
    ...["--json", "--output-schema", schema, "--skip-git-repo-check", "--ignore-rules"],
    ...codexSettings(sandbox, await mcpServers()),
    ...(model ? [`--model=${model}`] : []),
    "-",
  ];
  const events = codexEvents(request);
  const ended = await converse(request, { argv, env: { ...process.env, PATH: sandbox.env.PATH }, read: events.read });
  const [id, total] = [events.session(), events.total()];
  return {
    ...(events.ending() ?? stopped(ended, request) ?? noVerdict(ended)),
    session: id ? { ...session, ...total, id } : undefined,
    usage: usageSince(session, total),
  };
}

export const codex: Agent = {
  name: "codex",
  reportsCost: false,
  howToAnswer: "End by giving your verdict as JSON in your last message.",
  account,
  turn,
};
