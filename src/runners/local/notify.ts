import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { v4 as uuid } from "uuid";
import { oneLine, shortened } from "../../core/text.ts";
import { runProgram } from "../../run/process/program.ts";

const LIMIT_SECONDS = 30;

/**
 * Runs the user's `notify` command in `folder`, with one line on its stdin. It never throws, and returns why the
 * command failed.
 */
export async function notify(command: string, text: string, folder: string): Promise<string | undefined> {
  const ended = await runProgram({
    argv: ["/bin/sh", "-c", command],
    cwd: existsSync(folder) ? folder : homedir(),
    env: process.env,
    tree: uuid(),
    input: `${oneLine(text)}\n`,
    total: LIMIT_SECONDS * 1000,
  }).catch((error: Error) => ({ ok: false, how: "exited", code: null, tail: error.message }));
  if (ended.ok) return undefined;
  if (ended.how === "total") return `notify was ended after ${LIMIT_SECONDS} seconds.`;
  return `notify failed: ${shortened(ended.tail, 300) || `it exited with ${ended.code}`}`;
}
