// claude asks afk before each call. afk answers where its own hook caused the question, and else asks the user.
import { isDeepStrictEqual } from "node:util";
import { at, textAt } from "../../core/json.ts";
import { confirm, type Terminal } from "../../core/terminal.ts";
import type { Call } from "./routines.ts";

export const TOOL = "RemoteTrigger";
/** claude repeats it in its question, which tells afk's hook from one of the user's. */
export const OWN_REASON = "afk checks that the call is the one that it sent";

function isUsersQuestion(request: unknown): boolean {
  const type = textAt(request, "decision_reason_type");
  if (type === "rule" || at(request, "matched_ask_rule")) return true;
  const reason = at(request, "decision_reason");
  return type === "hook" && typeof reason === "string" && !reason.includes(OWN_REASON);
}

/** Why the call that claude asks about must not be made. Undefined where it may. */
export async function refusalOf(request: unknown, call: Call, terminal: Terminal): Promise<string | undefined> {
  if (!isDeepStrictEqual(at(request, "input"), call)) return "Something, such as a hook of yours, changed the call.";
  if (at(request, "requires_user_interaction")) return "It has to be approved inside an interactive Claude Code.";
  if (!isUsersQuestion(request)) return undefined;
  if (!terminal.interactive)
    return "Your Claude Code settings ask before this call, and there is no terminal to ask at.";
  const subject = call.trigger_id ?? call.session_id ?? textAt(call.body, "name") ?? "your routines";
  terminal.progress();
  const question = `Your Claude Code settings ask before ${TOOL}. Let it ${call.action} ${subject}?`;
  return (await confirm(terminal, question)) ? undefined : "You declined it.";
}
