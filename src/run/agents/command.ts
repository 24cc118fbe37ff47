// Any program as the agent. All of it runs in afk's sandbox.
import { closeSync, constants, fstatSync, openSync, readFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { v4 as uuid } from "uuid";
import { AfkError } from "../../core/diagnostics.ts";
import { parseJson, textAt } from "../../core/json.ts";
import { findProgram } from "../../core/programs.ts";
import { shellWord } from "../../core/text.ts";
import { MINUTE, parseInstant } from "../../core/time.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import type { Agent, Turn, Verdict } from "./agent.ts";
import { noVerdict, stopped, verdict, verdictIn } from "./verdict.ts";

const LARGEST_RESULT = 1_000_000;

const INTERPRETER = /(?:^|\/)(?:(?:ba|z|da)?sh|node|tsx|bun|python[\d.]*|ruby)$/;
const SCRIPT = /^[^-].*\.\w+$/;

const unreadable = (why: string): Verdict => verdict("failed", `The file that AFK_RESULT names ${why}.`);

/** The agent made this file, so it may be a link to a secret, a pipe that never ends, or huge. */
function readResult(path: string, turn: Turn): Verdict | undefined {
  let file: number;
  try {
    file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOENT" ? undefined : unreadable("is not a plain file");
  }
  try {
    const stats = fstatSync(file);
    if (!stats.isFile()) return unreadable("is not a plain file");
    if (stats.size > LARGEST_RESULT) return unreadable("is larger than 1 MB");
    // A model whose reply is sent straight to the file often puts it in a fence.
    const text = new TextDecoder().decode(readFileSync(file)).trim();
    const answer = parseJson(text.replace(/^```(?:json)?|```$/g, ""));
    if (textAt(answer, "result") === "limit")
      return { ...verdict("limit", textAt(answer, "summary")), resetsAt: parseInstant(textAt(answer, "resetsAt")) };
    const wanted = turn.form ? "a JSON object" : 'JSON with a "result" of done, already-done, blocked or limit';
    return verdictIn(answer, turn) ?? unreadable(`is not ${wanted}`);
  } finally {
    closeSync(file);
  }
}

/** A command that your shell finds may be missing from a fresh clone, or hidden by the sandbox. */
export async function requireCommandIn(sandbox: Sandbox, [program = "", first = ""]: string[]): Promise<void> {
  const script = INTERPRETER.test(program) && SCRIPT.test(first) ? [first] : [];
  const tests = [
    `${program.includes("/") ? "test -x" : "command -v"} ${shellWord(program)}`,
    ...script.map((path) => `test -r ${shellWord(path)}`),
  ];
  if ((await sandbox.run(tests.join(" && "), { total: MINUTE })).ok) return;
  throw new AfkError({
    summary: `The command cannot be started in a fresh clone: ${[program, ...script].join(" ")}`,
    fix: "A file of the repo must be pushed, and executable. For one in your home or in /tmp, list its folder in `sandbox.read` of afk.yaml.",
  });
}

export function commandAgent(argv: string[]): Agent {
  const [program = ""] = argv;
  const name = argv.map(shellWord).join(" ");
  return {
    name,
    cost: "unknown",
    howToAnswer: "End by writing your verdict as JSON to the file that the variable AFK_RESULT names.",

    async account() {
      // A relative path is a file of the clone, which does not exist yet.
      const inClone = program.includes("/") && !isAbsolute(program);
      if (inClone || findProgram(program)) return { pays: "unknown", payer: "the command's own account" };
      throw new AfkError({
        summary: `The command is not installed: ${program}`,
        fix: "Put it on PATH, or correct its name in afk.yaml.",
      });
    },

    async turn(turn) {
      const { sandbox, prompt, prd, task, model, timeout, signal, log } = turn;
      const path = join(sandbox.temp, `result-${uuid()}.json`);
      const env = { AFK_PRD: prd, AFK_TASK: task, AFK_RESULT: path, ...(model && { AFK_MODEL: model }) };
      const ended = await sandbox.run(name, { input: prompt, env, total: timeout, signal, log });
      const said = stopped(ended, turn) ?? readResult(path, turn);
      if (ended.ok) return { ...(said ?? verdict("done")), usage: {} };
      // A command that crashed has not finished, whatever it wrote before.
      return { ...(said && !said.result.endsWith("done") ? said : noVerdict(ended)), usage: {} };
    },
  };
}
