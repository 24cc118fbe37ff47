import { AfkError } from "../../../core/diagnostics.ts";
import { at, parseJson, textAt } from "../../../core/json.ts";
import { ask } from "../../../core/programs.ts";
import { parseInstant } from "../../../core/time.ts";
import type { Attempt } from "../../sandbox/probe.ts";
import type { Account, NamedAgent, Reply, Turn } from "../agent.ts";
import { converse, executable, hasSandboxCommand, READ_THE_GUIDES } from "../installed.ts";
import { noVerdict, schemaOf, stopped, usageSince, verdict } from "../verdict.ts";
import { claudeEvents } from "./events.ts";
import { claudeEnvironment, claudeProgram, claudeSettings, turnEnvironment } from "./settings.ts";

const ARGUMENTS = [
  ...["-p", "--output-format=stream-json", "--verbose"],
  ...["--permission-mode=acceptEdits", "--permission-prompts=none"],
  // No settings, hooks, skills or servers from the clone, where an earlier session could have put them.
  ...["--restricted", "--strict-mcp-config", "--disable-slash-commands", `--append-system-prompt=${READ_THE_GUIDES}`],
];

/** Said in every turn. The warnings are about settings that afk makes. */
const NOISE = /^(⚠ (Sandboxed commands can.t read|sandbox\.credentials mask)| +Structured output provided|$)/;

const path = (): string => executable(claudeProgram(), "Install it from https://claude.com/claude-code.");

async function account(): Promise<Account> {
  const env = claudeEnvironment();
  const [help, auth] = await Promise.all([ask(path(), ["--help"], { env }), ask(path(), ["auth", "status"], { env })]);
  const status = parseJson(auth.stdout);
  if (at(status, "loggedIn") === false)
    throw new AfkError({
      summary: "claude is not signed in",
      fix: "Sign in, or set ANTHROPIC_API_KEY.",
      command: "claude auth login",
    });
  if (!status || !["--restricted", "--permission-prompts"].every((flag) => help.stdout.includes(flag)))
    throw new AfkError({
      summary: "This claude is too old for a local run, or does not start",
      output: auth.stderr.trim() || undefined,
      fix: "Update Claude Code.",
      command: "claude update",
    });
  const provider = textAt(status, "apiProvider") ?? "firstParty";
  if (provider !== "firstParty") return { pays: "api-key", payer: `your ${provider} account, per token` };
  const key = textAt(status, "apiKeySource") ?? (env.ANTHROPIC_AUTH_TOKEN && "ANTHROPIC_AUTH_TOKEN");
  if (key || textAt(status, "authMethod")?.startsWith("api_key"))
    return { pays: "api-key", payer: `an API key${key ? ` (${key})` : ""}, per token` };
  const expires = at(status, "loginExpiresAt");
  const expiresAt = typeof expires === "number" ? expires : parseInstant(textAt(expires));
  return { pays: "login", payer: "your Claude login", expiresAt };
}

async function turn(request: Turn): Promise<Reply> {
  const { sandbox, session, model, budget, signal } = request;
  const overage = new AbortController();
  const events = claudeEvents(() => request.overage === "wait" && overage.abort(), request);
  const env = turnEnvironment(sandbox);
  const argv = [path(), ...ARGUMENTS, `--settings=${claudeSettings(sandbox, env)}`];
  argv.push(`--json-schema=${schemaOf(request)}`, `--tools=${request.form ? "" : "Bash,Edit,Write,"}Read,Glob,Grep`);
  if (session) argv.push(`--resume=${session.id}`);
  if (model) argv.push(`--model=${model}`);
  if (budget !== undefined) argv.push(`--max-budget-usd=${Math.max(budget, 0.0001).toFixed(4)}`);

  const log = (line: string) => NOISE.test(line) || request.log(line);
  // It tells what a turn has cost only at the end, which it also does when it is interrupted.
  const ended = await converse({ ...request, log }, { argv, env, windsDown: true }, events.read, overage.signal);
  const said =
    overage.signal.aborted && !signal?.aborted
      ? { ...verdict("limit", "Paid extra usage began."), resetsAt: events.resetsAt() }
      : (events.ending(ended.how !== "exited") ?? stopped(ended, request) ?? noVerdict(ended));
  const [id, total] = [events.session(), events.total()];
  const usage = total ? usageSince(session, total) : events.soFar();
  return { ...said, session: id ? { ...session, ...total, id } : undefined, usage };
}

/** claude runs a command only for a model. It says whether its sandbox would start, which is built like afk's own. */
const trial: Attempt = async (sandbox) => {
  if (!(await hasSandboxCommand(claudeProgram(), "Usage: claude sandbox"))) return { ok: true, tail: "" };
  const env = turnEnvironment(sandbox);
  const { stdout } = await ask(path(), ["--settings", claudeSettings(sandbox, env), "sandbox", "status"], { env });
  const status = parseJson(stdout);
  const isOff = at(status, "enabled") === false;
  const reason = textAt(status, "unavailableReason") ?? (isOff ? "Its managed settings switch it off." : "");
  return { ok: !reason, tail: reason };
};

export const claude: NamedAgent = {
  name: "claude",
  cost: "reported",
  howToAnswer: "End by giving your verdict through the StructuredOutput tool.",
  settingsFolder: ".claude",
  loginVariable: "CLAUDE_CONFIG_DIR",
  hosted: {
    npm: "@anthropic-ai/claude-code@2.1.358",
    keys: ["ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN"],
    provider: /^(ANTHROPIC_AUTH_TOKEN|CLAUDE_CODE_USE_\w+)$/,
  },
  account,
  turn,
  trial,
};
