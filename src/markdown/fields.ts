import { type Doc, endOf, isBlank, LIST_ITEM, type Line, prose } from "./document.ts";
import { bodyUnder } from "./sections.ts";

/** A `key: value` pair in any markup: plain, bold, quoted, in a list, a table, a heading or an HTML comment. */
export interface Field {
  /** With its markup and remark. Empty where a list follows the key. */
  value: string;
  /** The value's offset in the document's text. */
  start: number;
  /** The index of the key's line. */
  line: number;
  /** Set where the key is a heading with the value below it. */
  isSection: boolean;
  /** A form that is more often something else, so it counts only where there is no other. */
  weak: boolean;
}

/** How far before a key its markup is looked for, which keeps a long line linear. */
const REACH = 48;
const MARKUP = /^(?:[^\p{L}\p{N}"'“(]|\d{1,3}[.)] )*$/u;
const SEPARATOR = /[·•|][\s*_`]*$/;
const BOLD = /\s\*\*$/;
const STARTS_WITH_KEY = /^[^:：.]{1,30}[:：]/;
const COLON = /^[*_`]{0,3}[ \t]{0,8}[:：](?:[*_]{1,3}(?=\s|$))?/;
const CELL_END = /^[*_`:：]{0,4}\s*\|/;
const NOTHING = /^[\s*_`#]*$/;
const NEXT_FIELD = /\s[·•]\s|-->|\s(?:\| ?\**|\*\*)\p{L}[\p{L} -]{0,20}\**[:：]/u;
const TABLE_RULE = /^[\s>]*\|[ :]*-[-\s:|]*$/;
const SENTENCE = /^(?:[^\s(（—–,;]+ +){4}\p{L}/u;

/** The pattern for `fields`. The words of a name may be joined by a space, a dash or an underscore. */
export const key = (...names: string[]): RegExp => new RegExp(names.join("|").replaceAll(" ", "[ _-]?"), "gi");

function valueAt(line: Line, from: number, end: RegExp = NEXT_FIELD): Pick<Field, "value" | "start"> {
  const rest = line.text.slice(from);
  const length = rest.search(end);
  const raw = length < 0 ? rest : rest.slice(0, length);
  return { value: raw.trim(), start: line.start + from + raw.length - raw.trimStart().length };
}

function fieldBelow(doc: Doc, index: number, heading: Line): Field | undefined {
  let next = index + 1;
  while (next < doc.lines.length && /^(?:\s*|-{4,} *)$/.test(doc.lines[next]?.text ?? "")) next++;
  const below = doc.lines[next];
  if (below?.kind !== "text" || below.level) return undefined;
  const found = valueAt(below, 0);
  const isProse = SENTENCE.test(found.value) || /[:：][*_]{0,3}\s/.test(found.value.split(/[(（—–]/, 1)[0] ?? "");
  return { ...found, line: index, isSection: true, weak: heading.level > 2 || isProse };
}

function fieldAt(doc: Doc, index: number, line: Line, from: number, to: number): Field | undefined {
  const before = line.text.slice(Math.max(0, from - REACH), from);
  const leads = from <= REACH && MARKUP.test(before);
  const follows = () => SEPARATOR.test(before) || (BOLD.test(before) && STARTS_WITH_KEY.test(line.text));
  if (!leads && !follows()) return undefined;

  const after = line.text.slice(to, to + REACH);
  const inTable = /^[ >]{0,8}\|/.test(line.text);
  const place = { line: index, isSection: false };
  const cell = leads && inTable && CELL_END.exec(after);
  if (cell) {
    const isHeader = TABLE_RULE.test(doc.lines[index + 1]?.text ?? "");
    return { ...valueAt(line, to + cell[0].length, /(?<!\\)\|/), ...place, weak: isHeader };
  }

  const colon = COLON.exec(after)?.[0];
  if (!colon && !(leads && line.level)) return undefined;
  const found = valueAt(line, to + (colon?.length ?? 0), inTable ? /(?<!\\)\|/ : NEXT_FIELD);
  if (NOTHING.test(found.value)) {
    if (line.level) return fieldBelow(doc, index, line);
    return { value: "", start: endOf(line), ...place, weak: true };
  }
  if (!colon) return undefined;
  const isInlineCode = before.endsWith("`") && !colon.startsWith("`");
  return { ...found, ...place, weak: line.level > 2 || isInlineCode || (inTable && !leads) };
}

/** The key's fields outside code and the title, at most one a line: in document order, with the weak forms last. */
export function fields(doc: Doc, pattern: RegExp): Field[] {
  const found: Field[] = [];
  let index = 0;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(doc.text); match; match = pattern.exec(doc.text)) {
    while ((doc.lines[index + 1]?.start ?? Infinity) <= match.index) index++;
    const line = doc.lines[index];
    if (!line || line.kind === "code" || line.level === 1 || found.at(-1)?.line === index) continue;
    const field = fieldAt(doc, index, line, match.index - line.start, pattern.lastIndex - line.start);
    if (field) found.push(field);
  }
  return found.sort((a, b) => Number(a.weak) - Number(b.weak));
}

function listUnder({ lines }: Doc, index: number): Line[] {
  // Under a key that is itself a list item, only deeper items are its own.
  const isItem = LIST_ITEM.test(lines[index]?.text ?? "");
  const belongs = (line: Line | undefined) =>
    line !== undefined && !isBlank(line) && (/^\s/.test(line.text) || (!isItem && LIST_ITEM.test(line.text)));
  const first = index + (isBlank(lines[index + 1]) ? 2 : 1);
  let end = first;
  while (belongs(lines[end])) end++;
  return lines.slice(first, end);
}

/** The lines of a key that holds a list: its section, its value, or the items under it. */
export function listField(doc: Doc, pattern: RegExp): string[] {
  const [field] = fields(doc, pattern);
  if (!field) return [];
  if (field.value && !field.isSection) return [field.value];
  const body = field.isSection ? bodyUnder(doc, field.line) : listUnder(doc, field.line);
  // A rule, a subheading or a bold key begins something else.
  const end = body.findIndex(
    (line, at) =>
      at > 0 && (line.level > 0 || /^(?:-{3,}\s*$|\*\*\p{L}[\p{L} -]{0,20}(?::\*\*|\*\*:))/u.test(line.text)),
  );
  const text = prose(end < 0 ? body : body.slice(0, end));
  return text.replace(/<!--[\s\S]*?(?:-->|$)/g, "").split("\n");
}
