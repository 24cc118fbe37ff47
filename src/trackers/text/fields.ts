import { type Doc, isBlank, LIST_ITEM, type Line } from "./document.ts";
import { bodyUnder } from "./sections.ts";

/** A `key: value` pair in any markup: plain, bold, quoted, in a list, a table, a heading or an HTML comment. */
export interface Field {
  /** With its markup and remark. */
  value: string;
  /** The value's offset in the document's text. */
  start: number;
  /** The index of the key's line. */
  line: number;
  /** Set where the key stands alone, as a heading does, with the value below it. */
  isBelow: boolean;
  /** A form that is more often something else, so it counts only where there is no other. */
  weak: boolean;
  /** Set inside an HTML comment. */
  hidden?: boolean;
}

/** How far before a key its markup is looked for, which keeps a long line linear. */
const REACH = 48;
/** How many lines apart two fields of one block may be. */
const BESIDE = 12;
const MARKUP = /^(?:[^\p{L}\p{N}"'“(]|\d{1,3}[.)] )*$/u;
const SEPARATOR = /[·•|][\s*_`]*$/;
const BOLD = /\s\*\*$/;
const STARTS_WITH_KEY = /^[^:：.]{1,30}[:：]/;
const COLON = /^[*_`]{0,3}[ \t]{0,8}[:：](?:[*_]{1,3}(?=\s|$))?/;
const CELL_END = /^[*_`:：]{0,4}\s*\|/;
const CELL = /(?<!\\)\|/;
const NOTHING = /^[\s*_`#]*$/;
const NEXT_FIELD = /\s[·•]\s|-->|\s(?:\| ?\**|\*\*)\p{L}[\p{L} -]{0,20}\**[:：]/u;
const TABLE_RULE = /^[\s>]*\|[ :]*-[-\s:|]*$/;
/** A rule, or another field. */
const SOMETHING_ELSE = /^(?:-{3,}\s*$|\**\p{L}[\p{L}-]{0,20}\**[:：](?!\/)|\*\*\p{L}[\p{L} -]{0,20}(?::\*\*|\*\*:))/u;
const KNOWN_KEY = /^\W{0,4}(?:status|type|verify.after|labels?|github|parent|date|owner)\b/i;
const HTML_COMMENT = /<!--[\s\S]*?(?:-->|$)/g;
const HAS_KEY = /^[^(（—–:：]*[:：][*_]{0,3}\s/;
const SENTENCE = /^(?:[^\s(（—–,;]+ +){4}\p{L}/u;

/** The pattern for `fields`. The words of a name may be joined by a space, a dash or an underscore. */
export const key = (...names: string[]): RegExp => new RegExp(names.join("|").replaceAll(" ", "[ \\u00a0_-]?"), "gi");

function valueAt(line: Line, from: number, end: RegExp = NEXT_FIELD): Pick<Field, "value" | "start"> {
  const rest = line.text.slice(from);
  const length = rest.search(end);
  const raw = length < 0 ? rest : rest.slice(0, length);
  return { value: raw.trim(), start: line.start + from + raw.length - raw.trimStart().length };
}

/** Blank, or the underline of a heading. */
const isGap = (text: string): boolean => text === "" || /^(?:\s*|-{4,} *)$/.test(text);

function fieldBelow({ lines }: Doc, index: number, line: Line): Field[] {
  let next = index + 1;
  while (next < lines.length && isGap(lines[next]?.text ?? "")) next++;
  const below = lines[next];
  if (below?.kind !== line.kind || below.level) return [];
  const { value, start } = valueAt(below, 0);
  const isProse = SENTENCE.test(value) || HAS_KEY.test(value);
  return [{ value, start, line: index, isBelow: true, weak: line.level !== 2 || isProse }];
}

/** In a header row the key begins a pair, like the rows below it, or heads the column of a table with one row. */
function cellFields({ lines }: Doc, index: number, line: Line, from: number, leads: boolean): Field[] {
  const isHeader = TABLE_RULE.test(lines[index + 1]?.text ?? "");
  const cells = leads ? [valueAt(line, from, CELL)] : [];
  const row = lines[index + 2];
  if (isHeader && row?.text.includes("|") && !lines[index + 3]?.text.includes("|")) {
    const column = line.text.slice(0, from - 1).split("|").length - 1;
    cells.push(valueAt(row, row.text.split("|", column).join("|").length + 1, CELL));
  }
  return cells.map(({ value, start }) => ({ value, start, line: index, isBelow: false, weak: isHeader }));
}

/** The fields of the key between `from` and `to`. Undefined where the word is no key. */
function fieldsAt(doc: Doc, index: number, line: Line, from: number, to: number): Field[] | undefined {
  const before = line.text.slice(Math.max(0, from - REACH), from);
  const leads = from === 0 || (from <= REACH && MARKUP.test(before));
  if (!leads && !SEPARATOR.test(before) && !(BOLD.test(before) && STARTS_WITH_KEY.test(line.text))) return undefined;
  if (leads && to === line.text.length) return fieldBelow(doc, index, line);

  const after = line.text.slice(to, to + REACH);
  const inTable = line.text.includes("|") && /^[ >]{0,8}\|/.test(line.text);
  const cell = inTable && CELL_END.exec(after);
  if (cell) return cellFields(doc, index, line, to + cell[0].length, leads);

  const colon = COLON.exec(after)?.[0] ?? "";
  if (!colon && !leads) return undefined;
  const { value, start } = valueAt(line, to + colon.length, inTable ? CELL : NEXT_FIELD);
  if (NOTHING.test(value)) return fieldBelow(doc, index, line);
  // `Blocked by #12` reads as a sentence, and so needs no colon.
  if (!colon && !/^[*_]* ?#\d/.test(value)) return undefined;
  const isInlineCode = before.endsWith("`") && !colon.startsWith("`");
  const weak = !colon || line.level > 2 || isInlineCode || (inTable && !leads);
  return [{ value, start, line: index, isBelow: false, weak }];
}

/** Some files keep a field in an HTML comment. With a visible one beside it, it is one that was commented out. */
function markHidden({ text, lines }: Doc, found: Field[]): void {
  const comments = [...text.matchAll(HTML_COMMENT)].filter(([comment]) => comment.endsWith("-->"));
  let visible: Field | undefined;
  for (const field of found.toReversed()) {
    while ((comments.at(-1)?.index ?? 0) > field.start) comments.pop();
    const comment = comments.at(-1);
    field.hidden = comment !== undefined && field.start < comment.index + comment[0].length;
    if (!field.hidden && !field.weak && !lines[field.line]?.text.startsWith(">")) visible = field;
    if (!field.hidden || !visible) continue;
    const between = visible.line - field.line > BESIDE ? undefined : lines.slice(field.line, visible.line);
    field.weak ||= between?.every(({ level }) => level < 2) ?? false;
  }
}

/** The key's fields outside code and the title, from one key a line: in document order, with the weak forms last. */
export function fields(doc: Doc, pattern: RegExp): Field[] {
  const found: Field[] = [];
  let index = 0;
  let taken = -1;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(doc.text); match; match = pattern.exec(doc.text)) {
    while ((doc.lines[index + 1]?.start ?? Infinity) <= match.index) index++;
    const line = doc.lines[index];
    if (!line || line.kind === "code" || line.level === 1 || index === taken) continue;
    const own = fieldsAt(doc, index, line, match.index - line.start, pattern.lastIndex - line.start);
    if (!own) continue;
    for (const field of own) found.push(field);
    taken = index;
  }
  if (found.length > 0 && doc.hasHtmlComment) markHidden(doc, found);
  return found.length < 2 ? found : found.sort((a, b) => Number(a.weak) - Number(b.weak));
}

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

/** The lines of a key that holds a list: its section, its value, or the items under it. */
export function listField(doc: Doc, pattern: RegExp): string[] {
  const found = fields(doc, pattern);
  const field = found.length < 2 ? found[0] : found.reduce((first, next) => (next.line < first.line ? next : first));
  if (!field) return [];
  if (!field.isBelow) return [field.value];
  const body = doc.lines[field.line]?.level ? bodyUnder(doc, field.line) : listUnder(doc, field.line);
  const texts: string[] = [];
  for (const line of body) {
    if (isBlank(line)) continue;
    // The first line may have a label of its own, as in `Requires: 01`.
    const isOther = (texts.length > 0 || KNOWN_KEY.test(line.text)) && SOMETHING_ELSE.test(line.text);
    if (line !== body[0] && (line.level > 0 || isOther)) break;
    if (line.kind !== "code") texts.push(line.text);
  }
  return doc.hasHtmlComment ? texts.join("\n").replace(HTML_COMMENT, "").split("\n") : texts;
}
