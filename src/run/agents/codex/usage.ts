// codex prints its usage only when a turn has gone well. Its session file has the count after each request.
import { closeSync, existsSync, openSync, readdirSync, readSync } from "node:fs";
import { join } from "node:path";
import { at, parseJson } from "../../../core/json.ts";
import { estimateOf } from "../../budget.ts";
import { lineReader } from "../../process/output.ts";
import type { AgentUsage } from "../agent.ts";
import { codexHome } from "./settings.ts";

/** `counts` is the usage of a whole session, in codex's terms. Its input includes what was cached. */
export function usageIn(counts: unknown): AgentUsage {
  const [input = 0, cached = 0, output = 0] = ["input_tokens", "cached_input_tokens", "output_tokens"].map(
    (key) => Number(at(counts, key)) || 0,
  );
  return { tokens: input + output, estimate: estimateOf({ input: input - cached, cached, output }) };
}

function sessionFile(session: string): string | undefined {
  const folder = join(codexHome(), "sessions");
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  const name = names.find((each) => each.endsWith(`-${session}.jsonl`));
  return name && join(folder, name);
}

/** Longer than a line with a count. */
const LONGEST_LINE = 16_000;

/** Each call reads what has been added to the session's file, and gives the latest count. */
export function usageReader(): (session: string) => AgentUsage | undefined {
  let [file, position]: [string | undefined, number] = [undefined, 0];
  let latest: AgentUsage | undefined;
  const lines = lineReader(LONGEST_LINE, (line) => {
    const counts = line.includes('"token_count"') && at(parseJson(line), "payload", "info", "total_token_usage");
    if (counts) latest = usageIn(counts);
  });

  return (session) => {
    file ??= sessionFile(session);
    if (!file || !existsSync(file)) return latest;
    const handle = openSync(file, "r");
    for (let length = -1; length !== 0; position += length) {
      const chunk = Buffer.allocUnsafe(64 * 1024);
      length = readSync(handle, chunk, { position });
      lines.write(chunk.subarray(0, length));
    }
    closeSync(handle);
    return latest;
  };
}
