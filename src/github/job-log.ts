import { stripVTControlCharacters } from "node:util";
import { failuresIn } from "../core/failures.ts";
import type { GitHubApi } from "./api.ts";

/** Enough to reach back past the clean-up steps that follow a failure. */
const READ_BYTES = 512 * 1024;
const KEPT_CHARACTERS = 8000;

const TIMESTAMP = /^\d{4}-\d\d-\d\dT[\d:.]+Z /gm;

async function tailOf(body: AsyncIterable<Uint8Array>): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    bytes += chunk.length;
    while (bytes - (chunks[0]?.length ?? 0) >= READ_BYTES) bytes -= chunks.shift()?.length ?? 0;
  }
  return new TextDecoder().decode(Buffer.concat(chunks).subarray(-READ_BYTES));
}

/** What a GitHub Actions job printed up to its last error. Empty where the log has expired or cannot be had. */
export async function endOfJobLog(api: GitHubApi, job: number): Promise<string> {
  const tail = await api
    .download(`/actions/jobs/${job}/logs`)
    .then(({ ok, body }) => (ok && body ? tailOf(body) : ""))
    .catch(() => "");
  const lines = stripVTControlCharacters(tail).replace(TIMESTAMP, "").trimEnd().split(/\r?\n/);
  const lastError = lines.findLastIndex((line) => line.startsWith("##[error]"));
  return failuresIn(lines.slice(0, lastError + 1 || undefined), KEPT_CHARACTERS);
}
