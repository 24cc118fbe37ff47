// What claude and codex share: each is the user's own program, which afk trusts, and confines its commands itself.
import { AfkError } from "../../core/diagnostics.ts";
import { parseJson } from "../../core/json.ts";
import { ask, findProgram } from "../../core/programs.ts";
import { type Ended, type Program, runProgram } from "../process/program.ts";
import { removePlaceholders } from "../remove.ts";
import type { Turn } from "./agent.ts";

/** The agents are not left to load these by themselves, since they would follow a link out of the clone. */
export const READ_THE_GUIDES =
  "Before you start, read AGENTS.md and CLAUDE.md in the repository's root where they exist, and those of each folder that you work in. Follow them.";

export function executable(program: string, fix: string): string {
  const found = findProgram(program);
  if (found) return found;
  throw new AfkError({
    summary: `${program} is not installed`,
    detail: "afk starts your own copy, and finds none on your PATH.",
    fix,
  });
}

/** False where it is missing, which another check reports, or is so old that it would take `sandbox` for a prompt. */
export async function hasSandboxCommand(program: string, signInHelp: string): Promise<boolean> {
  const path = findProgram(program);
  return path !== undefined && (await ask(path, ["sandbox", "--help"])).stdout.includes(signInHelp);
}

/**
 * What the commands' environment sets anew. The agent itself must not get these: it runs unconfined, and they point
 * at folders that its commands can write to.
 */
export const changedIn = (env: NodeJS.ProcessEnv, own: NodeJS.ProcessEnv): [string, string][] =>
  Object.entries(env).flatMap(([name, value]) => (value === undefined || value === own[name] ? [] : [[name, value]]));

/** `read` takes each event of the agent's JSON stream, and gives its words for the log. `cutShort` ends the turn early. */
export async function converse(
  { sandbox, prompt, timeout, signal, log }: Turn,
  program: Pick<Program, "argv" | "env" | "windsDown">,
  read: (event: unknown) => string | undefined,
  cutShort: AbortSignal,
): Promise<Ended> {
  const { clone } = sandbox;
  const translate = (line: string) => read(parseJson(line));
  const ended = await runProgram({
    ...program,
    cwd: clone,
    tree: clone,
    input: prompt,
    total: timeout,
    signal: AbortSignal.any(signal ? [signal, cutShort] : [cutShort]),
    log,
    translate,
  });
  removePlaceholders(clone);
  return ended;
}

/** The end of a tool's output, set in under the line that names the call. */
export const excerpt = (output = ""): string =>
  output
    .trimEnd()
    .slice(-1000)
    .split("\n")
    .slice(-8)
    .flatMap((line) => (line ? `    ${line}` : []))
    .join("\n");
