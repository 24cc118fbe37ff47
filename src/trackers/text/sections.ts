import { fold } from "../../core/text.ts";
import { COMMENTS_TITLE } from "../../model/wording.ts";
import type { Doc, Line } from "./document.ts";

export interface Section {
  heading: Line;
  /** Up to the next heading of the same level or above. */
  body: Line[];
}

export function headingText(line: Line): string {
  const text = line.text.replace(/^ {0,3}#{1,6}(?=\s|$)/, "").trim();
  return text.replace(/\s#{1,6}$/, "").trimEnd();
}

export function bodyUnder({ lines }: Doc, index: number): Line[] {
  const level = lines[index]?.level ?? 0;
  let end = index + 1;
  while (end < lines.length && (lines[end]?.level || Infinity) > level) end++;
  return lines.slice(index + 1, end);
}

/** A heading's name, without its numbering and a remark in brackets: `3. User stories (v2)`. */
const nameOf = (line: Line): string => fold(headingText(line).replace(/[(（].*/s, "")).replace(/^\d+/, "");

export const sectionsWhere = (doc: Doc, isWanted: (heading: Line) => boolean): Section[] =>
  doc.lines.flatMap((heading, index) =>
    heading.level && isWanted(heading) ? { heading, body: bodyUnder(doc, index) } : [],
  );

/** Every section of that name, whatever its case and punctuation. */
export const sections = (doc: Doc, name: string): Section[] =>
  sectionsWhere(doc, (line) => nameOf(line) === fold(name));

/** Only `## Comments` holds the thread. A `### Comments` is part of the text, such as the design of a comments feature. */
export const isCommentsHeading = (line: Line | undefined): boolean =>
  line?.level === 2 && COMMENTS_TITLE.test(line.text);

/** For each line, the last heading from level 2 down to `deepest` that stands at or above it. */
export function sectionHeadings({ lines }: Doc, deepest = 2): (Line | undefined)[] {
  let heading: Line | undefined;
  return lines.map((line) => {
    if (line.level >= 2 && line.level <= deepest) heading = line;
    return heading;
  });
}

/** The first top-level heading. */
export const titleLine = (doc: Doc): Line | undefined => doc.lines.find((line) => line.level === 1);

/** A first heading at a deeper level is the title only where it starts like one, with a tag or a number. */
function deeperTitle(doc: Doc): Line | undefined {
  const first = doc.lines.find((line) => line.level > 0);
  return first && /^(?:\[|0\d|(?:AFK|HITL)\b)/.test(headingText(first)) ? first : undefined;
}

/** From the heading, else from the front matter. */
export function titleOf(doc: Doc): string | undefined {
  const heading = titleLine(doc) ?? deeperTitle(doc);
  if (heading) return headingText(heading);
  const meta = doc.lines.find((line) => line.kind === "meta" && /^title:/i.test(line.text));
  return meta?.text
    .slice("title:".length)
    .trim()
    .replace(/^(["'])(.*)\1$/, "$2");
}
