// What afk says of a run on its issues. The run says it at once, and `afk reconcile` says it where the run could not.
import { shellWord, shortened } from "../core/text.ts";
import type { Entry, Question } from "../model/entry.ts";
import { type Notice, questionKey, STATE } from "../model/notice.ts";
import type { Prd } from "../model/prd.ts";
import { code, inline, markdown } from "./words.ts";

type Ending = Pick<Entry, "outcome" | "pr" | "left" | "questions" | "rca" | "doubts">;

export const stateNotice = (text: string): Notice => ({ key: STATE, text });

const causeLine = ({ rca = "" }: Ending): string =>
  inline(shortened(rca.split("\n").find((line) => /^\s*[^\s#]/.test(line)) ?? "", 300));

export const unfinishedNotice = ({ id }: Prd, run: Ending, more?: string): Notice =>
  stateNotice(
    ["afk could not finish this.", causeLine(run), more, `${code(`afk status ${shellWord(id)}`)} says what it needs.`]
      .filter(Boolean)
      .join(" "),
  );

export function endNotice(prd: Prd, run: Ending): Notice {
  const number = run.pr?.match(/\/pull\/(\d+)\b/)?.[1];
  if (run.outcome?.startsWith("success") && run.pr) {
    const built = `afk has built ${run.left.length > 0 ? "a part of this" : "this"}${number ? ` in #${number}` : ", on a branch"}`;
    return stateNotice(`${built}${run.doubts?.length ? ", and has doubts about it" : ""}.`);
  }
  const soFar = number && `What it has built so far is in #${number}.`;
  if (run.questions.length === 0) return unfinishedNotice(prd, run, soFar);
  const asking = prd.slices.filter(({ id }) => id !== prd.id && run.questions.some(({ slice }) => slice === id));
  const where = asking.length > 0 ? ` on ${asking.map(({ id }) => `#${id}`).join(", ")}` : "";
  return stateNotice([`afk has asked a question${where}.`, soFar].filter(Boolean).join(" "));
}

/** `run` is as for `questionKey`. With an `answer`, it takes the place of the question alone. */
export function questionNotice(run: string, { slice, question }: Question, answer?: string): Notice {
  const ending =
    answer === undefined ? "Reply here, and the next run gets your answer." : `**The answer:**\n\n${markdown(answer)}`;
  const text = `**afk has a question:**\n\n${markdown(question)}\n\n${ending}`;
  return { key: questionKey(run, slice), text, onlyIfMissing: answer === undefined };
}
