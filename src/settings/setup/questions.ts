import { AfkError, diagnosticsOf } from "../../core/diagnostics.ts";
import type { Terminal } from "../../core/terminal.ts";
import { oneLine } from "../../core/text.ts";
import type { RunnerName } from "../../generated/schemas.ts";
import type { Routine } from "../../runners/routines/routines.ts";
import { TRACKER_KINDS, TRACKERS, type TrackerKind } from "../../trackers/index.ts";
import { isEnvironmentId } from "../docs/remote-env.ts";

const TRIES = 3;

interface Question<Value> {
  /** The option that gives the answer on the command line. */
  option: string;
  text: string;
  choices: [Value, string][];
  /** Whether an answer that is not on the list is good too. */
  accepts?(answer: string): answer is string & Value;
}

/** There is no default, since an empty line is also how the end of input reads. */
async function pick<Value extends string>(terminal: Terminal, question: Question<Value>): Promise<Value> {
  const { option, text, choices, accepts } = question;
  for (const [index, [value, remark]] of choices.entries()) terminal.notice(`${index + 1}. ${value}: ${remark}`);
  for (let tries = 0; tries < TRIES; tries++) {
    const answer = (await terminal.ask(text)).trim();
    const chosen = choices.find(([value], index) => value === answer || String(index + 1) === answer);
    if (chosen) return chosen[0];
    if (accepts?.(answer)) return answer;
    if (answer === "") break;
    terminal.notice(`"${oneLine(answer)}" is not an answer to that. Enter alone gives up.`);
  }
  throw new AfkError({ summary: "No answer, so nothing was written", fix: `Run afk setup again, or add ${option}.` });
}

export const askTracker = (terminal: Terminal): Promise<TrackerKind> =>
  pick<TrackerKind>(terminal, {
    option: "--tracker",
    text: `Which tracker does this repo use? [${TRACKER_KINDS.map((_, index) => index + 1).join("/")}]`,
    choices: TRACKER_KINDS.map((kind) => [kind, TRACKERS[kind].words.place]),
  });

export const askRunner = (terminal: Terminal): Promise<RunnerName> =>
  pick<RunnerName>(terminal, {
    option: "--runner",
    text: "Which runner should do the nights? [1/2]",
    choices: [
      ["local", "this machine, with claude, codex or a command of yours"],
      ["routines", "Claude Code's cloud, also while this machine is off"],
    ],
  });

export const askCheck = (terminal: Terminal): Promise<string> =>
  pick<string>(terminal, {
    option: "--check",
    text: "Which command tests this repo? [a command, or none]",
    choices: [],
    accepts: (answer): answer is string => answer !== "",
  });

/** No command lists environments, but each routine shows its own. */
async function environmentsInUse(terminal: Terminal, list: () => Promise<Routine[]>): Promise<[string, string][]> {
  try {
    const used = new Map<string, string>();
    for (const { environment, name } of await list()) {
      if (environment && isEnvironmentId(environment) && !used.has(environment)) {
        used.set(environment, `used by your routine "${oneLine(name)}"`);
      }
    }
    if (used.size === 0)
      terminal.notice("You have no routine yet. Make one at https://claude.ai/code/routines to get a list here.");
    return [...used];
  } catch (error) {
    terminal.notice(`Your routines cannot be listed: ${diagnosticsOf(error)[0].summary}.`);
    return [];
  }
}

export async function askEnvironment(terminal: Terminal, list: () => Promise<Routine[]>): Promise<string> {
  const choices = await environmentsInUse(terminal, list);
  return pick<string>(terminal, {
    option: "--environment",
    text: `Which cloud environment should the workers run in? [${choices.length > 0 ? "a number, or " : ""}env_…]`,
    choices,
    accepts: (answer): answer is string => isEnvironmentId(answer),
  });
}
