// A stand-in for the `claude` executable. The ClaudeHost at STAND_IN_CLAUDE tells it how to behave.
const { request } = require("node:http");
const { createInterface } = require("node:readline");
const { json } = require("node:stream/consumers");
const { setTimeout: sleep } = require("node:timers/promises");

const args = process.argv.slice(2);
const input = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const say = (message) => new Promise((written) => process.stdout.write(`${JSON.stringify(message)}\n`, written));
let serial = 0;
let hook;

const host = (topic, body = {}) =>
  new Promise((resolve) => {
    request(process.env.STAND_IN_CLAUDE + topic, { method: "POST" }, (response) => resolve(json(response)))
      .on("error", () => process.exit(1))
      .end(JSON.stringify(body));
  });

async function hear() {
  const { done, value } = await input.next();
  const message = done ? process.exit(0) : JSON.parse(value);
  if (message.request?.subtype !== "get_usage") return message;
  const response = { rate_limits: (await host("/state")).usage ?? null };
  await say({ type: "control_response", response: { subtype: "success", request_id: message.request_id, response } });
  return hear();
}

async function ask(question) {
  await say({ type: "control_request", request_id: `request-${++serial}`, request: question });
  const { response } = await hear();
  if (response.request_id !== `request-${serial}`) throw new Error("The answer is to another request");
  return response.response;
}

async function pass(point, { exitAt, hangAt }) {
  if (exitAt === point) {
    console.error(`stand-in crashed at ${point}`);
    process.exit(3);
  }
  while (hangAt === point) await hear();
}

const toolResult = (tool_use_id, tool_use_result) =>
  say({ type: "user", message: { content: [{ type: "tool_result", tool_use_id, content: "…" }] }, tool_use_result });

/** The call that gets past the hook, the user's rules and the permission request, if any does. */
async function allowedCall(tool_use_id, how) {
  const tool_name = "RemoteTrigger";
  const event = { hook_event_name: "PreToolUse", tool_name, tool_input: { action: "list" }, tool_use_id };
  const { hookSpecificOutput } = await ask({ subtype: "hook_callback", callback_id: hook, tool_use_id, input: event });
  if (hookSpecificOutput.permissionDecision === "deny" || how.denyRule) return undefined;
  const call = how.rewrite ?? hookSpecificOutput.updatedInput;
  const more = (how.askOn ?? call.action) === call.action ? how.askWith : {};
  const verdict = await ask({ subtype: "can_use_tool", tool_name, input: call, tool_use_id, ...more });
  return verdict.behavior === "allow" ? verdict.updatedInput : undefined;
}

async function useTool(how) {
  const id = `toolu_${++serial}`;
  await say({ type: "assistant", message: { content: [{ type: "tool_use", id, name: "RemoteTrigger" }] } });
  const call = await allowedCall(id, how);
  if (!call) return toolResult(id, "Error: Permission to use RemoteTrigger was denied");
  const reply = await host("/call", call);
  await pass("call", how);
  await toolResult(id, reply.error ? `Error: ${reply.error}` : { ...reply, json: JSON.stringify(reply.json) });
  return pass("reply", how);
}

async function makeNoise() {
  process.stdout.write("A new version is available\n\n42\n");
  await say({ type: "rate_limit_event" });
  await ask({ subtype: "elicitation" });
  await toolResult("toolu_other", { status: 200, json: '{"data":[],"has_more":false}' });
}

async function takeTurn({ content }) {
  const how = await host("/turn");
  const hasTool =
    !how.noTool && !Object.keys(process.env).some((name) => /^(ANTHROPIC|CLAUDE_CODE_(OAUTH|USE))_/.test(name));
  const stubs = how.calls ?? Number(content.match(/(\d+) times/)[1]);
  await say({ type: "system", subtype: "init", tools: hasTool ? ["RemoteTrigger"] : [] });
  await pass("turn", how);
  while (how.chatter) await say({ type: "keep_alive" }).then(() => sleep(20));
  const early = how.signedOut ? "authentication_failed" : how.modelError;
  if (how.noise) await makeNoise();
  if (hasTool && !early) for (let made = 0; made < stubs; made++) await useTool(how);
  if (how.noise) await makeNoise();
  const error = early ?? how.lateError;
  const text = error ?? "I created trig_01Invented for you.";
  await say({ type: "assistant", error, message: { content: [{ type: "text", text }] } });
  await say({ type: "result", subtype: "success", is_error: error !== undefined, result: text });
}

async function converse() {
  const how = await host("/launch", { args, cwd: process.cwd(), pid: process.pid });
  if (how.managedMcp && args.includes("--strict-mcp-config")) {
    console.error("You cannot use --strict-mcp-config when an enterprise MCP config is present");
    process.exit(1);
  }
  await pass("start", how);
  const { request_id, request: setUp } = await hear();
  hook = setUp.hooks.PreToolUse[0].hookCallbackIds[0];
  const response = { subtype: "success", request_id, response: { hooks_applied: !how.noHooks } };
  await say({ type: "control_response", response });
  for (;;) await takeTurn((await hear()).message);
}

async function main() {
  if (args[0] === "--version") console.log("0.0.0-stand-in (Claude Code)");
  else if (args[0] === "auth") {
    const { signedOut } = await host("/state");
    await say({ loggedIn: !signedOut });
    process.exitCode = signedOut ? 1 : 0;
  } else await converse();
  process.exit();
}

process.stdout.on("error", () => process.exit(0));
main();
