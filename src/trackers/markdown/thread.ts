import { type Doc, endOf, isBlank, LIST_ITEM, lineEnd, parseDocument, prose } from "../text/document.ts";
import { type Section, sections } from "../text/sections.ts";

/** A deeper heading of that name is part of the design, such as of a comments feature. */
export const commentSections = (doc: Doc): Section[] =>
  sections(doc, "Comments").filter(({ heading }) => heading.level === 2);

/** The comments without what they quote. */
export const threadOf = (doc: Doc): string => prose(commentSections(doc).flatMap(({ body }) => body));

/** Whatever is added after a code block that was never closed would be code too. */
export function withFenceClosed(doc: Doc): Doc {
  if (!doc.openFence) return doc;
  const eol = lineEnd(doc);
  return parseDocument(doc.text + (doc.lines.at(-1)?.text ? eol : "") + doc.openFence + eol);
}

/** Adds a list item at the end of `## Comments`, which is made where it is missing. */
export function withComment(original: Doc, [first, ...rest]: string[]): string {
  const doc = withFenceClosed(original);
  const { text, lines } = doc;
  const eol = lineEnd(doc);
  const item = [`- ${first}`, ...rest.map((line) => line && `  ${line}`)].join(eol);
  const section = commentSections(doc).at(-1);
  if (!section) {
    const gap = lines.at(-1)?.text ? eol + eol : isBlank(lines.at(-2)) ? "" : eol;
    return `${text}${gap}## Comments${eol}${eol}${item}${eol}`;
  }
  // A closing rule belongs between the sections.
  const last = section.body.findLast((line) => !isBlank(line) && line.text.trim() !== "---") ?? section.heading;
  const gap = LIST_ITEM.test(last.text) ? eol : eol + eol;
  return text.slice(0, endOf(last)) + gap + item + text.slice(endOf(last));
}
