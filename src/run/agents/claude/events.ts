// claude's stream of JSON events.
import { at, contentOf, listAt, parseJson, textAt } from "../../../core/json.ts";
import type { Result, Turn, Usage, Verdict } from "../agent.ts";
import { excerpt } from "../installed.ts";
import { verdict, verdictIn } from "../verdict.ts";

const FAILURES = new Map<string | undefined, Result>([
  ["rate_limit", "limit"],
  ["server_error", "outage"],
  ["overloaded", "outage"],
  ["authentication_failed", "signed-out"],
  ["billing_error", "signed-out"],
]);

const TOKENS = ["inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"];

function numberAt(value: unknown, ...path: string[]): number | undefined {
  const found = at(value, ...path);
  return typeof found === "number" ? found : undefined;
}

function describe(block: unknown): string {
  const type = textAt(block, "type");
  if (type === "tool_result") return excerpt(contentOf(block));
  if (type !== "tool_use") return textAt(block, "text") ?? "";
  const subject = ["command", "file_path", "pattern"].flatMap((key) => textAt(block, "input", key) ?? []);
  return textAt(block, "name") === "StructuredOutput" ? "" : `${textAt(block, "name")}: ${subject.join(" ")}`;
}

/** `onOverage` is called when the account starts to bill paid extra usage. */
export function claudeEvents(onOverage: () => void, turn?: Pick<Turn, "form">) {
  let session: string | undefined;
  let failure: string | undefined;
  let limit: unknown;
  let last: unknown;

  function read(event: unknown): string | undefined {
    const type = textAt(event, "type");
    if (type === "result") last = event;
    if (type === "rate_limit_event") {
      limit = at(event, "rate_limit_info");
      if (at(limit, "isUsingOverage") === true) onOverage();
    }
    if (type === "system" && textAt(event, "subtype") === "api_retry") return `Retrying: ${textAt(event, "error")}`;
    if (type !== "assistant" && type !== "user") return undefined;
    if (type === "assistant") {
      session = textAt(event, "session_id");
      failure = textAt(event, "error");
    }
    return listAt(event, "message", "content").map(describe).filter(Boolean).join("\n");
  }

  /** The time is also sent with mere warnings, where it is that of another limit. */
  function resetsAt(): number | undefined {
    const reached = at(limit, "status") === "rejected" || at(limit, "isUsingOverage") === true;
    const seconds = numberAt(limit, "resetsAt");
    return reached && seconds ? seconds * 1000 : undefined;
  }

  function ending(wasEnded: boolean): Verdict | undefined {
    if (textAt(last, "subtype") === "error_max_budget_usd") return verdict("budget", "The budget is spent.");
    // This is how it ends when it is interrupted.
    if (wasEnded && textAt(last, "subtype") === "error_during_execution") return undefined;
    // A model may write its verdict as its last message instead of calling the tool.
    if (at(last, "is_error") !== true)
      return verdictIn(at(last, "structured_output") ?? parseJson(textAt(last, "result") ?? ""), turn);
    const refused = at(limit, "status") === "rejected" && at(limit, "isUsingOverage") !== true;
    const result = refused ? "limit" : (FAILURES.get(failure) ?? "failed");
    const said = verdict(result, textAt(last, "result") ?? listAt(last, "errors").join("\n"));
    return result === "limit" ? { ...said, resetsAt: resetsAt() } : said;
  }

  function total(): Usage {
    if (!last) return {};
    const models = Object.values(at(last, "modelUsage") ?? {});
    const counts = models.flatMap((model) => TOKENS.map((key) => numberAt(model, key) ?? 0));
    return { tokens: counts.reduce((sum, n) => sum + n, 0), dollars: numberAt(last, "total_cost_usd") };
  }

  return { read, ending, resetsAt, total, session: () => session };
}
