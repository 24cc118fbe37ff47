// claude's stream of JSON events.
import { at, contentOf, listAt, parseJson, textAt } from "../../../core/json.ts";
import type { AgentUsage, Turn, TurnResult, Verdict } from "../agent.ts";
import { excerpt } from "../installed.ts";
import { refusesAnyTask, verdict, verdictIn } from "../verdict.ts";
import { usageCounter } from "./usage.ts";

const FAILURES = new Map<string | undefined, TurnResult>([
  ["rate_limit", "limit"],
  ["server_error", "outage"],
  ["overloaded", "outage"],
  ["authentication_failed", "signed-out"],
  ["billing_error", "signed-out"],
  ["cloud_credential_error", "signed-out"],
  ["oauth_org_not_allowed", "signed-out"],
  ["account_on_hold", "signed-out"],
  ["verification_required", "signed-out"],
  ["model_not_found", "refused"],
]);

const TOKENS = ["inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"];

function numberAt(value: unknown, ...path: string[]): number | undefined {
  const found = at(value, ...path);
  return typeof found === "number" ? found : undefined;
}

const isOverage = (limit: unknown): boolean =>
  ["isUsingOverage", "overageInUse"].some((sign) => at(limit, sign) === true);

function describe(block: unknown): string {
  const type = textAt(block, "type");
  if (type === "tool_result") return excerpt(contentOf(block));
  if (type !== "tool_use") return textAt(block, "text") ?? "";
  const subject = ["command", "file_path", "pattern"].flatMap((key) => textAt(block, "input", key) ?? []);
  return textAt(block, "name") === "StructuredOutput" ? "" : `${textAt(block, "name")}: ${subject.join(" ")}`;
}

/** `onOverage` is called when the account starts to bill paid extra usage. */
export function claudeEvents(onOverage: () => void, turn?: Pick<Turn, "form" | "session" | "onUsage">) {
  let session: string | undefined;
  let failure: string | undefined;
  let limit: unknown;
  let last: unknown;
  let soFar: AgentUsage | undefined;
  const countIn = usageCounter();

  function read(event: unknown): string | undefined {
    const type = textAt(event, "type");
    if (type === "result") last = event;
    if (type === "rate_limit_event") {
      limit = at(event, "rate_limit_info");
      if (isOverage(limit)) onOverage();
    }
    if (type === "system" && textAt(event, "subtype") === "api_retry") return `Retrying: ${textAt(event, "error")}`;
    if (type !== "assistant" && type !== "user") return undefined;
    if (type === "assistant") {
      session = textAt(event, "session_id");
      failure = textAt(event, "error");
      // An error comes as a message that claude makes up, and costs nothing.
      if (!failure) {
        soFar = countIn(at(event, "message"));
        turn?.onUsage?.(soFar);
      }
    }
    return listAt(event, "message", "content").map(describe).filter(Boolean).join("\n");
  }

  /** The time is also sent with mere warnings, where it is that of another limit. */
  function resetsAt(): number | undefined {
    const reached = at(limit, "status") === "rejected" || isOverage(limit);
    const seconds = numberAt(limit, "resetsAt");
    return reached && seconds ? seconds * 1000 : undefined;
  }

  function failureOf(message: string): TurnResult {
    if (at(limit, "status") === "rejected" && !isOverage(limit)) return "limit";
    const wasAnswered = soFar !== undefined || Boolean(turn?.session?.tokens);
    const status = numberAt(last, "api_error_status") ?? 0;
    // A session that is gone also fails at the start, and the next turn does without it.
    const cannotStart = !turn?.session && textAt(last, "startup_failure_reason");
    const isRefused = cannotStart || refusesAnyTask(status, message, wasAnswered);
    return FAILURES.get(failure) ?? (isRefused ? "refused" : "failed");
  }

  function ending(wasEnded: boolean): Verdict | undefined {
    if (textAt(last, "subtype") === "error_max_budget_usd") return verdict("budget", "The budget is spent.");
    // This is how it ends when it is interrupted.
    if (wasEnded && textAt(last, "subtype") === "error_during_execution") return undefined;
    // A model may write its verdict as its last message instead of calling the tool.
    if (at(last, "is_error") !== true)
      return verdictIn(at(last, "structured_output") ?? parseJson(textAt(last, "result") ?? ""), turn);
    const message =
      textAt(last, "result") ?? (listAt(last, "errors").join("\n") || textAt(last, "startup_failure_reason"));
    const said = verdict(failureOf(message ?? ""), message);
    return said.result === "limit" ? { ...said, resetsAt: resetsAt() } : said;
  }

  /** Of the whole session. Undefined where claude was killed before it could say. */
  function total(): AgentUsage | undefined {
    if (!last) return undefined;
    const models = Object.values(at(last, "modelUsage") ?? {});
    const counts = models.flatMap((model) => TOKENS.map((key) => numberAt(model, key) ?? 0));
    return { tokens: counts.reduce((sum, n) => sum + n, 0), dollars: numberAt(last, "total_cost_usd") };
  }

  return { read, ending, resetsAt, total, soFar: () => soFar ?? {}, session: () => session };
}
