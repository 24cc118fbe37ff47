// A stand-in for the `claude` executable. Starting Node would cost more than all that it does, so claude.sh only
// passes its input and output on, and the conversation is held here, in the process of the test.
import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { quoted } from "./git.mjs";

export const CLAUDE_SCRIPT = readFileSync(new URL("claude.sh", import.meta.url), "utf8");

class Exit {
  constructor(code, stderr = "") {
    Object.assign(this, { code, stderr });
  }
}

class Conversation {
  #serial = 0;
  #hook;

  constructor(host, socket, input, launch) {
    Object.assign(this, { host, socket, input, ...launch });
  }

  say(message) {
    this.socket.write(`${JSON.stringify(message)}\n`);
  }

  async hear() {
    const { value } = await this.input.next();
    if (!value) throw new Exit(0);
    const message = JSON.parse(value);
    if (message.request?.subtype !== "get_usage") return message;
    const response = { rate_limits: this.host.behaviour.usage ?? null };
    this.say({ type: "control_response", response: { subtype: "success", request_id: message.request_id, response } });
    return this.hear();
  }

  async ask(request) {
    const request_id = `request-${++this.#serial}`;
    this.say({ type: "control_request", request_id, request });
    const { response } = await this.hear();
    if (response.request_id !== request_id) throw new Error("The answer is to another request");
    return response.response;
  }

  async pass(point, { exitAt, hangAt }) {
    if (exitAt === point) throw new Exit(3, `stand-in crashed at ${point}`);
    while (hangAt === point) await this.hear();
  }

  toolResult(tool_use_id, tool_use_result) {
    const content = [{ type: "tool_result", tool_use_id, content: "…" }];
    this.say({ type: "user", message: { content }, tool_use_result });
  }

  /** The call that gets past the hook, the user's rules and the permission request, if any does. */
  async allowedCall(tool_use_id, how) {
    const tool_name = "RemoteTrigger";
    const input = { hook_event_name: "PreToolUse", tool_name, tool_input: { action: "list" }, tool_use_id };
    const { hookSpecificOutput } = await this.ask({
      subtype: "hook_callback",
      callback_id: this.#hook,
      tool_use_id,
      input,
    });
    if (hookSpecificOutput.permissionDecision === "deny" || how.denyRule) return undefined;
    const call = how.rewrite ?? hookSpecificOutput.updatedInput;
    const more = (how.askOn ?? call.action) === call.action ? how.askWith : {};
    const verdict = await this.ask({ subtype: "can_use_tool", tool_name, input: call, tool_use_id, ...more });
    return verdict.behavior === "allow" ? verdict.updatedInput : undefined;
  }

  async useTool(how) {
    const id = `toolu_${++this.#serial}`;
    this.say({ type: "assistant", message: { content: [{ type: "tool_use", id, name: "RemoteTrigger" }] } });
    const call = await this.allowedCall(id, how);
    if (!call) return this.toolResult(id, "Error: Permission to use RemoteTrigger was denied");
    const reply = await this.host.call(call);
    await this.pass("call", how);
    this.toolResult(id, reply.error ? `Error: ${reply.error}` : { ...reply, json: JSON.stringify(reply.json) });
    return this.pass("reply", how);
  }

  async makeNoise() {
    this.socket.write("A new version is available\n\n42\n");
    this.say({ type: "rate_limit_event" });
    await this.ask({ subtype: "elicitation" });
    this.toolResult("toolu_other", { status: 200, json: '{"data":[],"has_more":false}' });
  }

  async takeTurn({ content }) {
    const how = this.host.nextTurn();
    const hasTool = !how.noTool && !/\b(ANTHROPIC|CLAUDE_CODE_(OAUTH|USE))_/.test(this.variables);
    const stubs = how.calls ?? Number(content.match(/(\d+) times/)[1]);
    this.say({ type: "system", subtype: "init", tools: hasTool ? ["RemoteTrigger"] : [] });
    await this.pass("turn", how);
    while (how.chatter && this.socket.writable) await sleep(20, this.say({ type: "keep_alive" }));
    const early = how.signedOut ? "authentication_failed" : how.modelError;
    if (how.noise) await this.makeNoise();
    if (hasTool && !early) for (let made = 0; made < stubs; made++) await this.useTool(how);
    if (how.noise) await this.makeNoise();
    const error = early ?? how.lateError;
    const text = error ?? "I created trig_01Invented for you.";
    this.say({ type: "assistant", error, message: { content: [{ type: "text", text }] } });
    this.say({ type: "result", subtype: "success", is_error: error !== undefined, result: text });
  }

  async hold() {
    const { host, args, cwd } = this;
    const how = host.behaviour;
    if (args[0] === "--version") return this.socket.write("0.0.0-stand-in (Claude Code)\n");
    if (args[0] === "auth") {
      this.say({ loggedIn: !how.signedOut });
      throw new Exit(how.signedOut ? 1 : 0);
    }
    host.launches.push({ args, cwd });
    if (how.managedMcp && args.includes("--strict-mcp-config"))
      throw new Exit(1, "You cannot use --strict-mcp-config when an enterprise MCP config is present");
    await this.pass("start", how);
    const { request_id, request: setUp } = await this.hear();
    this.#hook = setUp.hooks.PreToolUse[0].hookCallbackIds[0];
    const response = { subtype: "success", request_id, response: { hooks_applied: !how.noHooks } };
    this.say({ type: "control_response", response });
    for (;;) await this.takeTurn((await this.hear()).message);
  }
}

/** Serves the claude.sh that is at the other end of the socket. */
export async function serveClaude(host, socket) {
  const input = createInterface({ input: socket })[Symbol.asyncIterator]();
  const { value = "" } = await input.next().catch(() => ({}));
  const [lastWords, cwd, variables, ...args] = value.split("\0").slice(0, -1);
  try {
    if (lastWords) await new Conversation(host, socket, input, { cwd, variables, args }).hold();
  } catch (ending) {
    const { code = 1, stderr = ending.stack } = ending instanceof Exit ? ending : {};
    if (code !== 0 && socket.writable) writeFileSync(lastWords, `echo ${quoted(stderr)} >&2; exit ${code}\n`);
  }
  socket.end();
}
