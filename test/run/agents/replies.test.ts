// What only a subscription makes the agents say. test/agents/ has the rest, from the real programs.
import { DateTime } from "luxon";
import { expect, test, vi } from "vitest";
import { resetIn } from "../../../src/run/agents/codex/events.ts";
import { agentFor } from "../../../src/run/agents/registry.ts";
import { sandboxWorld } from "../sandbox/world.mjs";

async function standIn(name, script) {
  const { home, sandbox } = await sandboxWorld("off", { files: { [`bin/${name}`]: `#!/bin/sh\n${script}\n` } });
  vi.stubEnv("PATH", `${home}/bin:/usr/bin:/bin`);
  for (const key of ["AFK_CLAUDE_PATH", "ANTHROPIC_AUTH_TOKEN", "CODEX_API_KEY", "CODEX_HOME"])
    vi.stubEnv(key, undefined);
  return sandbox;
}

async function claudeSays(events, overage = "wait") {
  const sandbox = await standIn(
    "claude",
    `cat <<'END'\n${events.map((event) => JSON.stringify(event)).join("\n")}\nEND`,
  );
  return agentFor("claude").turn({ sandbox, prompt: "", overage, timeout: 60_000, log() {} });
}

const limit = (info) => ({ type: "rate_limit_event", rate_limit_info: { resetsAt: 1800000000, ...info } });
const spoke = (error) => ({ type: "assistant", session_id: "s", error });
const done = { type: "result", is_error: false, structured_output: { result: "done", summary: "Built." } };
const error = { type: "result", is_error: true, result: "No." };
const extra = limit({ status: "rejected", isUsingOverage: true });

test.each([
  [
    "a limit",
    [limit({ status: "rejected" }), spoke("rate_limit"), error],
    { result: "limit", resetsAt: 1800000000000 },
  ],
  ["a warning", [limit({ status: "allowed_warning" }), spoke(), done], { result: "done" }],
  [
    "a 429 after a warning",
    [limit({ status: "allowed_warning" }), spoke("rate_limit"), error],
    { resetsAt: undefined },
  ],
  ["extra usage", [spoke(), extra], { result: "limit", resetsAt: 1800000000000, session: { id: "s" } }],
  ["extra usage in its last step", [spoke(), extra, done], { result: "limit" }],
  ["extra usage by its other sign", [spoke(), limit({ status: "allowed", overageInUse: true })], { result: "limit" }],
  ...["cloud_credential_error", "oauth_org_not_allowed", "account_on_hold", "verification_required"].map((code) => [
    code,
    [spoke(code), error],
    { result: "signed-out" },
  ]),
  [
    "a refused start",
    [{ type: "result", is_error: true, startup_failure_reason: "org_config_refused" }],
    { result: "refused", summary: "org_config_refused" },
  ],
  ["a 400 after an answer", [spoke(), spoke("unknown"), { ...error, api_error_status: 400 }], { result: "failed" }],
  [
    "the cost of a turn that is killed, counting each message once",
    ["a", "a", "b"].map((id) => ({ ...spoke(), message: { id, usage: { input_tokens: 1e5, output_tokens: 1e4 } } })),
    { result: "failed", usage: { tokens: 220_000, dollars: 1.5 } },
  ],
  ["an overloaded service", [spoke("server_error"), error], { result: "outage" }],
  ["junk", [null, 5, { type: "assistant", message: { content: [null] } }], { result: "failed" }],
])("claude reports %s", async (_, events, reply) => {
  expect(await claudeSays(events)).toMatchObject(reply);
});

test("extra usage goes on where it is allowed", async () => {
  expect(await claudeSays([extra, spoke(), done], "allow")).toMatchObject({ result: "done" });
});

const HELP = "--restricted --permission-prompts";

test.each([
  ["claude", `[ $1 = auth ] && echo '{"loggedIn":true,"authMethod":"claude.ai"}' || echo ${HELP}`, "login"],
  ["claude", `[ $1 = auth ] && echo '{"loggedIn":true,"apiProvider":"bedrock"}' || echo ${HELP}`, "api-key"],
  ["codex", "echo network_proxy stable; echo Logged in using ChatGPT >&2", "login"],
  ["codex", "echo network_proxy stable; echo Logged in using an API key >&2", "api-key"],
])("what pays for %s, case %#", async (name, script, pays) => {
  await standIn(name, script);
  expect(await agentFor(name).account()).toMatchObject({ pays });
});

test.each(["claude", "codex"])("a %s that is too old or missing is refused", async (name) => {
  await standIn(name, `echo '{"loggedIn":true}'`);
  await expect(agentFor(name).account()).rejects.toThrow(`This ${name}`);
  vi.stubEnv("PATH", "/nowhere");
  await expect(agentFor(name).account()).rejects.toThrow(`${name} is not installed`);
});

test("codex's reset is the end of the minute that it names, in local time", () => {
  expect(resetIn("… try again at 6:15 PM.")).toBe(DateTime.fromObject({ hour: 18, minute: 16 }).toMillis());
  expect(resetIn("Try again at Feb 23rd, 2026 9:01 PM.")).toBe(DateTime.local(2026, 2, 23, 21, 2).toMillis());
  expect(resetIn("… try again later.")).toBeUndefined();
});
