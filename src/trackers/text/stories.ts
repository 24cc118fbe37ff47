import type { Prd } from "../../model/prd.ts";
import type { Doc } from "./document.ts";
import { fields, key } from "./fields.ts";
import { inLineOrder, listOf } from "./lists.ts";
import { sections } from "./sections.ts";

const COVERED = key("user stories covered", "stories covered", "user stories addressed");
const NAMED = /^([ \t]*)(?:[-*+] |#{2,6} |\d{1,4}\. )?\**(?:US|(?:user )?story)[ -]?(\d{1,4})\b/i;
const NUMBERED = /^([ \t]*)(?:[-*+] |#{2,6} )?\**(\d{1,4})\**[.):](?!\d)/;
const BULLET = /^()[-*+] /;
/** `acceptance: automatable` says how a story is checked. Its `observable:` line says what. */
const CRITERION =
  /\b(?:AC[ -]?[\d.]{0,7}[a-z]?|observable|acceptance(?: criteri(?:a|on))?(?![*_:` ]{1,8}(?:automatable|manual)))[*_]{0,2} ?[:：]|\bAC-?\d/i;
const NUMBERS =
  /(?:[\s,;&/#*_`:+-]|and|user|stor(?:y|ies)|US){0,40}(\d{1,4})(?: ?(?:[-–]|\.\.|to) ?(?:US-?|#)?(\d{1,4}))?/iy;
const LONGEST_RANGE = 200;

/** Empty where the ends make no sensible range. */
export function range(first: number, last: number): number[] {
  const numbers: number[] = [];
  if (last - first <= LONGEST_RANGE) for (let number = first; number <= last; number++) numbers.push(number);
  return numbers;
}

export function storiesOf(doc: Doc): Prd["stories"] {
  const [section] = sections(doc, "User Stories");
  if (!section) return undefined;
  const lines = section.body.filter(({ kind, text }) => kind !== "code" && text).map(({ text }) => text);
  const start = [NAMED, NUMBERED].find((form) => lines.some((line) => form.test(line))) ?? BULLET;
  const stories: NonNullable<Prd["stories"]> = [];
  let margin = Infinity;
  for (const line of lines) {
    const [item, indent = "", written = 1] = start.exec(line) ?? [];
    if (item && indent.length < margin + 2) {
      margin = Math.min(margin, indent.length);
      // Markdown counts on where every item is written `1.`.
      const number = Number(written) === 1 ? (stories.at(-1)?.number ?? 0) + 1 : Number(written);
      stories.push({ number, hasCriterion: false });
    }
    const story = stories.at(-1);
    if (story) story.hasCriterion ||= CRITERION.test(line);
  }
  return stories;
}

/** The numbers that each line begins with. Those in a story's own text do not count. */
export function storiesCovered(doc: Doc): number[] {
  const field = inLineOrder(fields(doc, COVERED))[0];
  if (!field) return [];
  const { lines } = listOf(doc, field);
  const numbers = new Set<number>();
  for (const line of lines) {
    const text = line.includes("(") ? line.replace(/\([^()]*\)/g, "") : line;
    for (let match = NUMBERS.exec(text); match; match = NUMBERS.exec(text)) {
      if (match[2] === undefined) numbers.add(Number(match[1]));
      else for (const number of range(Number(match[1]), Number(match[2]))) numbers.add(number);
    }
  }
  return [...numbers];
}
