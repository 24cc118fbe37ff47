import { at, contentOf, listAt, textAt } from "../../core/json.ts";
import { parseInstant } from "../../core/time.ts";
import type { Routine } from "./routines.ts";

/** Ids go into URLs and ledger lines, so only a plain token is one. */
export const isTriggerId = (id: string): boolean => /^[\w-]{1,128}$/.test(id);

/** A reply has `job_config`, or `session_request` with the same facts under other names, or both. */
function readJob(raw: unknown): Pick<Routine, "uuid" | "prompt" | "repoUrl" | "environment" | "model"> {
  const ccr = at(raw, "job_config", "ccr");
  const request = at(raw, "session_request");
  const event = [
    ...listAt(ccr, "events").map((each) => at(each, "data")),
    ...listAt(request, "events").map((each) => at(each, "payload")),
  ].find((each) => contentOf(at(each, "message")));
  return {
    uuid: textAt(event, "uuid"),
    prompt: contentOf(at(event, "message")),
    repoUrl:
      textAt(ccr, "session_context", "sources", 0, "git_repository", "url") ??
      textAt(request, "config", "sources", 0, "url"),
    environment: textAt(ccr, "environment_id") ?? textAt(request, "environment_id"),
    model: textAt(ccr, "session_context", "model") ?? textAt(request, "config", "model"),
  };
}

/** Undefined where it is not a routine. */
export function readRoutine(raw: unknown): Routine | undefined {
  const id = textAt(raw, "id");
  if (!id || !isTriggerId(id)) return undefined;
  const time = (key: string) => parseInstant(textAt(raw, key));
  const fired = textAt(raw, "ended_reason") === "run_once_fired";
  const status = textAt(raw, "last_run", "status");
  return {
    id,
    name: textAt(raw, "name") ?? "",
    // Off is what afk relies on, so the service has to say it.
    enabled: at(raw, "enabled") !== false,
    runOnceAt: time("run_once_at"),
    nextRunAt: time("next_run_at"),
    firedAt: time("last_fired_at") ?? (fired ? time("run_once_at") : undefined),
    lastRun: status ? { status, failureReason: textAt(raw, "last_run", "failure_reason") } : undefined,
    ...readJob(raw),
    connectors: listAt(raw, "mcp_connections").map((connector) => textAt(connector, "name") ?? "unnamed"),
  };
}

/** Undefined where it is not a list of routines. */
export function readList(json: unknown): { routines: Routine[]; cutShort: boolean } | undefined {
  const rows = at(json, "data");
  if (!Array.isArray(rows)) return undefined;
  const routines = rows.flatMap((row) => readRoutine(row) ?? []);
  return routines.length === rows.length ? { routines, cutShort: Boolean(at(json, "has_more")) } : undefined;
}
