// codex's stream of JSON events.
import { DateTime } from "luxon";
import { at, listAt, parseJson, textAt } from "../../../core/json.ts";
import { MINUTE } from "../../../core/time.ts";
import type { AgentUsage, Turn, Verdict } from "../agent.ts";
import { excerpt } from "../installed.ts";
import { refusesAnyTask, verdict, verdictIn } from "../verdict.ts";
import { usageIn, usageReader } from "./usage.ts";

const LIMIT = /usage limit|rate limit|\b429\b/i;
const OUTAGE = /status:? 5\d\d|high demand|at capacity|stream disconnected|error sending request/i;
const SIGNED_OUT = /\b40[12]\b|unauthorized|(sign|log) in again|quota exceeded|out of credits|missing environment var/i;

/** codex names the minute in local time, as "6:15 PM" or "Feb 23rd, 2026 9:01 PM". */
export function resetIn(message: string): number | undefined {
  const [, day, year, time] =
    message.replace(/\s/g, " ").match(/try again at (?:(\w+ \d+)\w\w, (\d{4}) )?(\d+:\d\d [AP]M)/i) ?? [];
  const [text, format] = day ? [`${day} ${year} ${time}`, "MMM d yyyy h:mm a"] : [time ?? "", "h:mm a"];
  const reset = DateTime.fromFormat(text, format, { locale: "en-US" });
  return reset.isValid ? reset.toMillis() + MINUTE : undefined;
}

/** codex names no status for a 400, or for a model that the account lacks. It passes on the body or its message. */
const statusIn = (message: string): number => Number(message.match(/unexpected status (\d{3})/)?.[1] ?? 400);

function failed(message: string, wasAnswered: boolean): Verdict {
  if (SIGNED_OUT.test(message)) return verdict("signed-out", message);
  if (LIMIT.test(message)) return { ...verdict("limit", message), resetsAt: resetIn(message) };
  if (OUTAGE.test(message)) return verdict("outage", message);
  const words = textAt(parseJson(message), "error", "message") ?? message;
  return verdict(refusesAnyTask(statusIn(message), message, wasAnswered) ? "refused" : "failed", words);
}

function describe(item: unknown): string | undefined {
  switch (textAt(item, "type")) {
    case "command_execution":
      return `Run: ${textAt(item, "command")}\n${excerpt(textAt(item, "aggregated_output"))}`.trimEnd();
    case "file_change":
      return listAt(item, "changes")
        .map((change) => `Edit: ${textAt(change, "path")}`)
        .join("\n");
    case "agent_message":
      return parseJson(textAt(item, "text") ?? "") ? undefined : textAt(item, "text");
    default:
      return textAt(item, "message");
  }
}

export function codexEvents(turn?: Pick<Turn, "form">) {
  let session: string | undefined;
  let answer = "";
  let ending: Verdict | undefined;
  let failure: string | undefined;
  let total: AgentUsage = {};
  const readUsage = usageReader();

  function read(event: unknown): string | undefined {
    switch (textAt(event, "type")) {
      case "thread.started":
        session = textAt(event, "thread_id");
        return undefined;
      case "item.completed":
        if (textAt(event, "item", "type") === "agent_message") answer = textAt(event, "item", "text") ?? "";
        return describe(at(event, "item"));
      case "turn.completed":
        total = usageIn(at(event, "usage"));
        ending = verdictIn(parseJson(answer), turn);
        return undefined;
      case "turn.failed":
        failure = textAt(event, "error", "message") ?? "";
        return undefined;
      default:
        return textAt(event, "message");
    }
  }

  /** Of the whole session, also while the turn goes on. */
  const totalSoFar = (): AgentUsage => (total.tokens ? total : (session && readUsage(session)) || {});

  return {
    read,
    ending: () => (failure === undefined ? ending : failed(failure, Boolean(totalSoFar().tokens))),
    total: totalSoFar,
    session: () => session,
  };
}
