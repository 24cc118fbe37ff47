import { type Doc, endOf, isBlank, LIST_ITEM, type Line } from "./document.ts";
import { type Field, HTML_COMMENT, KNOWN_KEY } from "./fields.ts";
import { bodyUnder } from "./sections.ts";

/** A rule, or another field. */
const SOMETHING_ELSE = /^(?:-{3,}\s*$|\**\p{L}[\p{L}-]{0,20}\**[:：](?!\/)|\*\*\p{L}[\p{L} -]{0,20}(?::\*\*|\*\*:))/u;

function listUnder({ lines }: Doc, index: number): Line[] {
  // Under a key that is itself a list item, only deeper items are its own.
  const isItem = LIST_ITEM.test(lines[index]?.text ?? "");
  const belongs = (line: Line | undefined) =>
    line !== undefined && !isBlank(line) && (/^\s/.test(line.text) || (!isItem && LIST_ITEM.test(line.text)));
  const first = index + (isBlank(lines[index + 1]) ? 2 : 1);
  let end = isItem || first > index + 1 || SOMETHING_ELSE.test(lines[first]?.text ?? "") ? first : first + 1;
  while (belongs(lines[end])) end++;
  return lines.slice(first, end);
}

/** The lines of a field that holds a list: its section, its value, or the items under it. `end` is the last one's offset. */
export function listOf(doc: Doc, field: Field): { lines: string[]; end: number } {
  if (!field.isBelow) return { lines: [field.value], end: field.start };
  const body = doc.lines[field.line]?.level ? bodyUnder(doc, field.line) : listUnder(doc, field.line);
  const lines: string[] = [];
  let end = field.start;
  for (const line of body) {
    if (isBlank(line)) continue;
    // The first line may have a label of its own, as in `Requires: 01`.
    const isOther = SOMETHING_ELSE.test(line.text) && (lines.length > 0 || KNOWN_KEY.test(line.text));
    if (line !== body[0] && (line.level > 0 || isOther)) break;
    if (line.kind !== "code") lines.push(line.text);
    end = endOf(line);
  }
  return { lines: doc.hasHtmlComment ? lines.join("\n").replace(HTML_COMMENT, "").split("\n") : lines, end };
}

export const inLineOrder = (found: Field[]): Field[] => found.toSorted((a, b) => a.line - b.line);
