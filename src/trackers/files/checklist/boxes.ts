// Finds the boxes of a checklist, and which belongs to which.
import { oneLine } from "../../../core/text.ts";
import type { Doc, Line } from "../../text/document.ts";
import { HTML_COMMENT } from "../../text/fields.ts";

export interface Box {
  /** The index of its line. */
  line: number;
  /** The character between its brackets, and that one's offset in the file. `[]` has none. */
  mark: string;
  at: number;
  done: boolean;
  /** It has a `*` after its brackets or its number, or its parent has. */
  optional: boolean;
  /** The rest of its line. */
  text: string;
  /** The id that its text begins with, such as `T007` or `2.1`. */
  label?: string;
  /** The lines that are indented under it, apart from its children's. */
  details: string[];
  parent?: Box;
  children: Box[];
}

/** `- [1](url)` is a link, and `- [P]` is spec-kit's mark for parallel work. */
const BOX =
  /^([ \t]*(?:[-*+]|\d{1,9}[.)])[ \t]*\[)(?:([ \t]*)([^\]\sP]\uFE0F?)[ \t]*|([ \t]?)[ \t]*)\](?![([])(\\?\*(?!\*)| \*(?= ))?/u;
/** The `6` of `6 tests pass` is a count, so a number with no dot needs a sign after it. */
const LABEL =
  /^[*_~`[ ]{0,6}(?:task )?([A-Z]{1,4}-?\d{1,5}[a-z]?(?:\.\d+)*|\d{1,3}(?:\.\d{1,3})+[a-z]?|\d{1,3}[a-z]?(?=[.:)、*]|$| [—–-] ))(?![\p{L}\p{N}])/iu;

export const labelOf = (text: string): string | undefined => LABEL.exec(text)?.[1];

/** A box or a heading, and those that it stands under, innermost first. */
export function lineage<T extends { parent?: T }>(item: T | undefined): T[] {
  const found: T[] = [];
  for (let each = item; each; each = each.parent) found.push(each);
  return found;
}

export const ancestorsOf = ({ parent }: Box): Box[] => lineage(parent);

const indentOf = ({ text }: Line): number => text.slice(0, text.search(/\S|$/)).replaceAll("\t", "    ").length;

/** The indexes of the lines that a reader of the page sees as text: not front matter, fenced code or an HTML comment. */
export function visibleLines({ lines }: Doc): Set<number> {
  const visible = new Set<number>();
  let isInComment = false;
  for (const [index, { text, kind, isFenced }] of lines.entries()) {
    if (isInComment) isInComment = !text.includes("-->");
    else if (isFenced || kind === "meta") continue;
    else if (/^\s*<!--/.test(text)) isInComment = !text.includes("-->");
    else visible.add(index);
  }
  return visible;
}

function boxOn({ text: whole, start }: Line, line: number): Box | undefined {
  const match = BOX.exec(whole);
  if (!match) return undefined;
  const [all, before = "", padding = "", written, space = "", star] = match;
  const mark = written ?? space;
  const text = oneLine(whole.slice(all.length).replace(HTML_COMMENT, ""));
  const optional = Boolean(star) || /^[\d.]{1,12}\\?\* /.test(text);
  const state = { mark, at: start + before.length + padding.length, done: /x/i.test(mark), optional };
  return { line, ...state, text, label: labelOf(text), details: [], children: [] };
}

/** Kiro often leaves `2.1` unindented, so the box `2` is looked for among the one before it and that one's parents. */
const parentByNumber = ({ label }: Box, previous: Box | undefined): Box | undefined =>
  lineage(previous).find((box) => box.label && label?.startsWith(`${box.label}.`));

/** Every box, in the order of the file. */
export function boxesOf(doc: Doc): Box[] {
  const boxes: Box[] = [];
  const visible = visibleLines(doc);
  /** The boxes that the current line is indented under, outermost first. */
  const around: { box: Box; indent: number }[] = [];
  for (const [index, line] of doc.lines.entries()) {
    if (!line.text.trim()) continue;
    const indent = indentOf(line);
    // One stray space does not nest a line.
    while (visible.has(index) && (around.at(-1)?.indent ?? -2) + 2 > indent) around.pop();
    const box = visible.has(index) ? boxOn(line, index) : undefined;
    if (!box) {
      around.at(-1)?.box.details.push(line.text.trim());
      continue;
    }
    box.parent = parentByNumber(box, boxes.at(-1)) ?? around.at(-1)?.box;
    box.parent?.children.push(box);
    box.optional ||= box.parent?.optional ?? false;
    around.push({ box, indent });
    boxes.push(box);
  }
  return boxes;
}

/** The text with this character in each of these boxes, and every other byte as it was. */
export function withMarks(text: string, boxes: Box[], mark: string): string {
  const sorted = boxes.toSorted((a, b) => a.at - b.at);
  const starts = [0, ...sorted.map((box) => box.at + box.mark.length)];
  return starts.map((start, index) => text.slice(start, sorted[index]?.at)).join(mark);
}
