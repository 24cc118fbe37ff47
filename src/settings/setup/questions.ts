import { AfkError } from "../../core/diagnostics.ts";
import type { Terminal } from "../../core/terminal.ts";
import { oneLine } from "../../core/text.ts";
import type { Diagnostic } from "../../generated/schemas.ts";
import { TRACKER_DOC } from "../../git/agent-docs.ts";
import { TRACKER_KINDS, TRACKERS, type TrackerKind } from "../../trackers/index.ts";

const TRIES = 3;

/** For a repo whose files show no tracker, or several. */
export function unknownTracker(detected: TrackerKind[]): Diagnostic {
  const kinds = detected.length > 0 ? detected : TRACKER_KINDS;
  return {
    summary: "afk cannot tell which tracker this repo uses",
    detail: `It has ${detected.map((kind) => TRACKERS[kind].words.place).join(" and ") || `neither ${TRACKER_DOC} nor a tracker's folder`}.`,
    fix: `Add one of these: ${kinds.map((kind) => `--tracker ${kind}`).join(", ")}.`,
  };
}

interface SetupQuestion<Value> {
  /** The option that gives the answer on the command line. */
  option: string;
  text: string;
  choices: [Value, string][];
  /** Whether an answer that is not on the list is good too. */
  accepts?(answer: string): answer is string & Value;
}

/** There is no default, since an empty line is also how the end of input reads. */
export async function pick<Value extends string>(terminal: Terminal, question: SetupQuestion<Value>): Promise<Value> {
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

/** The only tracker that the repo's files show, or else the person's answer. Undefined where nobody can be asked. */
export async function chooseTracker(detected: TrackerKind[], terminal: Terminal): Promise<TrackerKind | undefined> {
  if (detected.length === 1) return detected[0];
  if (!terminal.interactive) return undefined;
  const kinds = [...new Set([...detected, ...TRACKER_KINDS])];
  return pick<TrackerKind>(terminal, {
    option: "--tracker",
    text: `Which tracker does this repo use? [${kinds.map((_, index) => index + 1).join("/")}]`,
    choices: kinds.map((kind) => [kind, TRACKERS[kind].words.place + (detected.includes(kind) ? " (found)" : "")]),
  });
}
