import { at, contentOf, listAt, textAt } from "../../core/json.ts";
import { parseInstant } from "../../core/time.ts";
import type { Listing } from "../runner.ts";
import { workerPrd } from "./request.ts";
import type { Routine } from "./routines.ts";

/** Ids go into URLs and ledger lines, so only a plain token is one. */
export const isTriggerId = (id: string): boolean => /^[\w-]{1,128}$/.test(id);

const withoutCredentials = (url: string | undefined): string | undefined =>
  url?.replace(/^([a-z+]+:\/\/).*@/is, "$1").replace(/[?#].*/s, "");

/** The service writes a code that ends in UNSPECIFIED for a field that is not set. */
const codeAt = (raw: unknown, ...path: string[]): string | undefined =>
  textAt(raw, ...path)?.replace(/.*UNSPECIFIED$/is, "") || undefined;

export const sessionIn = (raw: unknown): string | undefined =>
  [textAt(raw, "session_id"), textAt(raw, "session", "id")].find((id) => id && isTriggerId(id));

/** The rows' shape and order are not published, so they are sorted by any time that they hold. */
export function readNewestRun(json: unknown): string | undefined {
  const began = (row: unknown) => parseInstant(textAt(row, "created_at") ?? textAt(row, "started_at")) ?? 0;
  const [row] = [...listAt(json, "data")].sort((a, b) => began(b) - began(a));
  return sessionIn(row) ?? sessionIn({ session: row });
}

/** A reply has `job_config`, or `session_request` with the same facts under other names, or both. */
function readJob(raw: unknown): Pick<Routine, "key" | "prompt" | "repoUrl" | "environment" | "model"> {
  const ccr = at(raw, "job_config", "ccr");
  const request = at(raw, "session_request");
  const event = [
    ...listAt(ccr, "events").map((each) => at(each, "data")),
    ...listAt(request, "events").map((each) => at(each, "payload")),
  ].find((each) => contentOf(at(each, "message")));
  return {
    key: textAt(event, "uuid"),
    prompt: contentOf(at(event, "message")),
    repoUrl: withoutCredentials(
      textAt(ccr, "session_context", "sources", 0, "git_repository", "url") ??
        textAt(request, "config", "sources", 0, "url"),
    ),
    environment: textAt(ccr, "environment_id") ?? textAt(request, "environment_id"),
    model: textAt(ccr, "session_context", "model") ?? textAt(request, "config", "model"),
  };
}

/** Undefined where it is not a routine. */
export function readRoutine(raw: unknown): Routine | undefined {
  const id = textAt(raw, "id");
  if (!id || !isTriggerId(id)) return undefined;
  const time = (key: string) => parseInstant(textAt(raw, key));
  const name = textAt(raw, "name") ?? "";
  const ended = codeAt(raw, "ended_reason");
  const fired = ended === "run_once_fired";
  const failureReason = codeAt(raw, "last_run", "failure_reason");
  const status = textAt(raw, "last_run", "status");
  return {
    id,
    name,
    prd: workerPrd(name),
    // afk relies on a routine being off, so it counts as on unless the service says `false`.
    enabled: at(raw, "enabled") !== false,
    runOnceAt: time("run_once_at"),
    nextRunAt: time("next_run_at"),
    firedAt: time("last_fired_at") ?? (fired ? time("run_once_at") : undefined),
    lastRun: status ? { status, failureReason, session: sessionIn(at(raw, "last_run")) } : undefined,
    refused: failureReason !== undefined,
    stoppedBecause: (fired ? undefined : ended) ?? codeAt(raw, "suspension_reason"),
    ...readJob(raw),
    connectors: listAt(raw, "mcp_connections").map((connector) => textAt(connector, "name") ?? "unnamed"),
  };
}

/** Undefined where it is not a list of routines. */
export function readList(json: unknown): Listing<Routine> | undefined {
  const rows = at(json, "data");
  if (!Array.isArray(rows)) return undefined;
  const triggers = rows.flatMap((row) => readRoutine(row) ?? []);
  return triggers.length === rows.length ? { triggers, cutShort: Boolean(at(json, "has_more")) } : undefined;
}
