// One turn of claude's stream-json protocol. The model only asks for a stub; a hook swaps in afk's own call.
import { isDeepStrictEqual } from "node:util";
import { at, listAt, parseJson, textAt } from "../../core/json.ts";
import { confirm, type Terminal } from "../../core/terminal.ts";
import type { Call } from "./routines.ts";
import type { Reply } from "./send.ts";

const TOOL = "RemoteTrigger";
const INSTRUCTION = `Call ${TOOL} once with {"action":"list"}. Whatever it returns, then say "done" and stop.`;

const INITIALIZE = {
  type: "control_request",
  request_id: "initialize",
  request: {
    subtype: "initialize",
    systemPrompt: [
      `You relay calls for afk, the user's scheduler, whose hook fills in the input. On every message: ${INSTRUCTION}`,
    ],
    hooks: { PreToolUse: [{ hookCallbackIds: ["pin"], onFailure: "block" }] },
  },
};

export interface Channel {
  send(message: object): void;
  next(): Promise<unknown>;
}

/** What was seen of a turn. The model's prose is no part of it, as it may be invented. */
export interface Turn {
  /** The tool use that carries afk's call. */
  pinned?: string;
  /** The call was let through, so it may have been made. */
  allowed?: boolean;
  /** Why afk did not let it through. */
  refusal?: string;
  reply?: Reply;
  /** What the tool said in place of a reply. */
  toolError?: string;
  /** Such as `authentication_failed` or `rate_limit`. */
  modelError?: string;
  errorText?: string;
  toolMissing?: boolean;
  /** It ran to its end, so the process can take another. */
  finished?: boolean;
}

/** Whether claude took the hook. Undefined where it ended first. */
export async function initialize(channel: Channel): Promise<boolean | undefined> {
  channel.send(INITIALIZE);
  for (let message = await channel.next(); message; message = await channel.next()) {
    if (at(message, "type") !== "control_response") continue;
    const response = at(message, "response");
    return at(response, "subtype") === "success" && at(response, "response", "hooks_applied") !== false;
  }
  return undefined;
}

function pin(turn: Turn, request: unknown, call: Call): object {
  const id = textAt(request, "tool_use_id") ?? textAt(request, "input", "tool_use_id");
  const isFirst = !turn.pinned && id !== undefined && at(request, "input", "tool_name") === TOOL;
  if (isFirst) turn.pinned = id;
  // "ask" and not "allow", so that the user's own permission rules are still consulted.
  const decision = isFirst
    ? { permissionDecision: "ask", updatedInput: call }
    : { permissionDecision: "deny", permissionDecisionReason: "One call is enough. Stop here." };
  return { hookSpecificOutput: { hookEventName: "PreToolUse", ...decision } };
}

async function refusalOf(request: unknown, call: Call, terminal: Terminal): Promise<string | undefined> {
  if (!isDeepStrictEqual(at(request, "input"), call)) return "Something, such as a hook of yours, changed the call.";
  if (at(request, "requires_user_interaction")) return "It has to be approved inside an interactive Claude Code.";
  if (!at(request, "matched_ask_rule")) return undefined;
  if (!terminal.interactive)
    return "Your Claude Code settings ask before this call, and there is no terminal to ask at.";
  const subject = call.trigger_id ?? textAt(call.body, "name") ?? "your routines";
  terminal.progress();
  const agreed = await confirm(
    terminal,
    `Your Claude Code settings ask before ${TOOL}. Let it ${call.action} ${subject}?`,
  );
  return agreed ? undefined : "You declined it.";
}

async function permit(turn: Turn, request: unknown, call: Call, terminal: Terminal): Promise<object> {
  const toolUseID = textAt(request, "tool_use_id");
  if (turn.pinned && toolUseID === turn.pinned && at(request, "tool_name") === TOOL && !turn.allowed && !turn.refusal) {
    turn.refusal = await refusalOf(request, call, terminal);
    turn.allowed = !turn.refusal;
    if (turn.allowed) return { behavior: "allow", updatedInput: call, toolUseID };
  }
  return { behavior: "deny", message: "This call is not allowed. Stop here.", toolUseID };
}

async function answer(turn: Turn, request: unknown, call: Call, terminal: Terminal): Promise<object> {
  switch (at(request, "subtype")) {
    case "hook_callback":
      return { subtype: "success", response: pin(turn, request, call) };
    case "can_use_tool":
      return { subtype: "success", response: await permit(turn, request, call, terminal) };
    default:
      return { subtype: "error", error: "afk does not support this request" };
  }
}

/** Only the structured result counts: the text beside it may be a stub. */
function readResult(turn: Turn, message: unknown): void {
  const blocks = listAt(message, "message", "content");
  if (!turn.pinned || !blocks.some((block) => at(block, "tool_use_id") === turn.pinned)) return;
  const status = at(message, "tool_use_result", "status");
  if (typeof status === "number")
    turn.reply = {
      status,
      json: parseJson(textAt(message, "tool_use_result", "json") ?? ""),
      summary: textAt(message, "tool_use_result", "summary"),
    };
  else turn.toolError = textAt(message, "tool_use_result")?.slice(0, 500);
}

export async function takeTurn(channel: Channel, call: Call, terminal: Terminal): Promise<Turn> {
  const turn: Turn = {};
  channel.send({
    type: "user",
    message: { role: "user", content: INSTRUCTION },
    parent_tool_use_id: null,
    session_id: "",
  });
  for (let message = await channel.next(); message; message = await channel.next()) {
    switch (at(message, "type")) {
      case "system":
        if (at(message, "subtype") === "init" && !listAt(message, "tools").includes(TOOL)) return { toolMissing: true };
        break;
      case "control_request": {
        const response = await answer(turn, at(message, "request"), call, terminal);
        channel.send({ type: "control_response", response: { request_id: at(message, "request_id"), ...response } });
        break;
      }
      case "user":
        readResult(turn, message);
        break;
      case "assistant":
        turn.modelError ??= textAt(message, "error");
        break;
      case "result":
        return { ...turn, finished: true, errorText: at(message, "is_error") ? textAt(message, "result") : undefined };
    }
  }
  return turn;
}
