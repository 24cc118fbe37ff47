import { withoutOwnComments } from "../../../model/wording.ts";
import { type Doc, endOf, isBlank, LIST_ITEM, lineEnd, parseDocument, prose } from "../../text/document.ts";
import { isCommentsHeading, type Section, sectionsWhere } from "../../text/sections.ts";

export const commentSections = (doc: Doc): Section[] => sectionsWhere(doc, isCommentsHeading);

/** Each comment, oldest first. One begins at a heading or at an item of a list, or else with a paragraph. */
export function commentsOf(doc: Doc): string[] {
  const section = commentSections(doc).at(-1);
  const lines = section?.body.filter(({ kind }) => kind === "text") ?? [];
  const comments: string[] = [];
  let isUnderHeading = false;
  for (const [index, { text, level }] of lines.entries()) {
    isUnderHeading ||= level > 0;
    const isOwn = text !== "" && withoutOwnComments(text) === "";
    const opens = /^\S/.test(text) && (LIST_ITEM.test(text) || isBlank(lines[index - 1]));
    if (level > 0 || isOwn || (opens && !isUnderHeading && text !== "---")) comments.push(text);
    else if (comments.length > 0) comments[comments.length - 1] += `\n${text}`;
  }
  return comments;
}

/** The comments without what they quote. */
export const threadOf = (doc: Doc): string => prose(commentSections(doc).flatMap(({ body }) => body));

/** Closes a code fence that the file leaves open, or a comment added at its end would read as code. */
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
  // The comment goes above a `---` that ends the section.
  const last = section.body.findLast((line) => !isBlank(line) && line.text.trim() !== "---") ?? section.heading;
  const gap = LIST_ITEM.test(last.text) ? eol : eol + eol;
  return text.slice(0, endOf(last)) + gap + item + text.slice(endOf(last));
}
