// The repo's PR template, as the agent filled it in.
import { cutToBytes, fold } from "../../core/text.ts";
import { inert, markdown } from "../words.ts";

const ROOM = 10_000;
const BOX = /^([\s>]*(?:[-*+]|\d+[.)])\s+)\[([ xX])\](.*)/;
/** Words with which a person vouches for something, or says what they have done themselves. */
const PERSONAL =
  /\bI\b|\bAI\b|\b(?:CLA|DCO|LLM|QA)\b|\b(?:[Mm]y|[Ww]e|[Yy]our?)\b|[Aa]gree|[Cc]ertif|[Cc]onfirm|[Ss]igned|[Mm]anual|by hand|[Ll]ocally|[Hh]uman|[Rr]eview|[Aa]pprov|[Dd]iscussed|\b[Rr]ead\b|[Ll]icen[cs]e|[Bb]rowser|[Ss]taging/;

const withoutComments = (text: string): string => text.replace(/<!--[\s\S]*?-->/g, "");

/** With no description, the template stays as it is. Only a box of the template that speaks for nobody stays ticked. */
export function describedAs(template: string, description: string | undefined): string {
  if (!description) return inert(cutToBytes(template, ROOM));
  const lines = withoutComments(template).split("\n");
  const plainBoxes = new Set(
    lines
      .flatMap((line) => line.match(BOX)?.[3] ?? [])
      .filter((label) => !PERSONAL.test(label))
      .map(fold),
  );
  const withoutTick = (line: string) => line.replace(BOX, "$1[ ]$3").trim();
  const written = withoutComments(cutToBytes(description, ROOM)).replace(
    new RegExp(BOX, "gm"),
    (line, start, _mark, label) => (plainBoxes.has(fold(label)) ? line : `${start}[ ]${label}`),
  );
  // The template's own lines keep their links, unless they could open a comment or code that hides what follows.
  const own = new Set(lines.filter((line) => !/[<`~]/.test(line)).map(withoutTick));
  return markdown(written, (line) => own.has(withoutTick(line)));
}
