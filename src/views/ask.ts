// What `afk ask` foresees for one PRD.
import { count } from "../core/text.ts";
import type { Foreseen } from "../run/ask/read.ts";
import type { PrdToAsk } from "../survey/foresight.ts";
import { pad, quote, truncate, widthOf } from "./layout.ts";
import { paint } from "./style.ts";

const MARGIN = "    ";
const WIDEST_TITLE = 40;

export const isAllBuilt = ({ slices }: PrdToAsk, { built }: Foreseen): boolean =>
  slices.length > 0 && built.length === slices.length;

export const renderQuestion = ({ slice, text }: Foreseen["questions"][number]): string[] =>
  quote(slice === undefined ? text : `Slice ${slice}: ${text}`, MARGIN);

/**
 * Its columns line up with those of `all`. A string says why it could not be read. `asked` counts questions that are put
 * one by one afterwards.
 */
export function renderForeseen(prd: PrdToAsk, all: PrdToAsk[], verdict: Foreseen | string, asked?: number): string[] {
  const cell = (of: (each: PrdToAsk) => string) => pad(of(prd), Math.max(...all.map((each) => widthOf(of(each)))));
  const [id, title] = [cell((each) => each.prd), cell((each) => truncate(each.title, WIDEST_TITLE))];
  const row = (sign: string, words: string) => `${sign} ${paint("bold", id)}  ${title}  ${words}`;
  if (typeof verdict === "string") return [row(paint("red", "✗"), "could not be read"), ...quote(verdict, MARGIN)];
  const { questions, built } = verdict;
  const open = asked ?? questions.length;
  const calm = prd.slices.length > 0 ? "no questions" : "has no slice to build";
  const isBuilt = isAllBuilt(prd, verdict);
  const words = isBuilt ? "looks built already" : open > 0 ? count(open, "question") : calm;
  const partly = built.length > 0 && !isBuilt;
  return [
    row(open > 0 || isBuilt ? paint("yellow", "?") : paint("green", "✓"), words),
    ...(partly ? quote(`Built already, by the look of the code: slice ${built.join(", ")}.`, MARGIN) : []),
    ...questions.flatMap(renderQuestion),
  ];
}
