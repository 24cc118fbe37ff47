import type { Doc, Line } from "./document.ts";

/** A `key: value` pair in any markup: plain, bold, quoted, in a list, a table, a heading or an HTML comment. */
export interface Field {
  /** The key as written. */
  key: string;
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
const NEXT_FIELD =
  /\s[·•]\s(?!#\d|\d\d(?:$| [^\p{Ll}]))|-->|\s(?:\| ?\**|\*\*)\p{L}[\p{L} -]{0,20}\**[:：]|\s(?:Status|Type|Labels?|Blocked by|[Vv]erify-after):/u;
const TABLE_RULE = /^[\s>]*\|[ :]*-[-\s:|]*$/;
export const KNOWN_KEY =
  /^\W{0,4}(?:status|type|verify.after|labels?|github|parent|date|owner)\b|^\W{0,4}(?:状态|狀態|类型|類型)/i;
export const HTML_COMMENT = /<!--[\s\S]*?(?:-->|$)/g;
/** As in `Blocked by (hard): 01`, or at the end of a heading. */
const KEY_REMARK = /^ ?[(（][^()（）]{1,40}[)）](?=[*_]{0,3}(?:[:：]|\s*$))/;
/** `Blocked by #12` reads as a sentence, and so needs no colon and no line of its own. */
const REFERENCE = /^[*_]* ?(?:#|0)\d/;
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
const isGap = (text: string): boolean => /^(?:\s*|-{4,} *)$/.test(text);

function fieldBelow({ lines }: Doc, index: number, line: Line, key: string): Field[] {
  let next = index + 1;
  while (next < lines.length && isGap(lines[next]?.text ?? "")) next++;
  const below = lines[next];
  if (below?.kind !== line.kind || below.level) return [];
  const { value, start } = valueAt(below, 0);
  const isProse = value.includes(" ") && (SENTENCE.test(value) || HAS_KEY.test(value));
  return [{ key, value, start, line: index, isBelow: true, weak: line.level !== 2 || isProse }];
}

/** In a header row the key begins a pair, like the rows below it, or heads the column of a table with one row. */
function cellFields({ lines }: Doc, index: number, line: Line, key: string, from: number, leads: boolean): Field[] {
  const isHeader = TABLE_RULE.test(lines[index + 1]?.text ?? "");
  const cells = leads ? [valueAt(line, from, CELL)] : [];
  const row = lines[index + 2];
  if (isHeader && row?.text.includes("|") && !lines[index + 3]?.text.includes("|")) {
    const column = line.text.slice(0, from - 1).split("|").length - 1;
    cells.push(valueAt(row, row.text.split("|", column).join("|").length + 1, CELL));
  }
  return cells.map(({ value, start }) => ({ key, value, start, line: index, isBelow: false, weak: isHeader }));
}

/** The fields of the key between `from` and `keyEnd`. Undefined where the word is no key. */
function fieldsAt(doc: Doc, index: number, line: Line, from: number, keyEnd: number): Field[] | undefined {
  const key = line.text.slice(from, keyEnd);
  const before = line.text.slice(Math.max(0, from - REACH), from);
  const leads = from <= REACH && MARKUP.test(before);
  const isSetOff = leads || SEPARATOR.test(before) || (BOLD.test(before) && STARTS_WITH_KEY.test(line.text));
  const opensSentence = before.endsWith(". ") && /^\p{Lu}\w+ /u.test(key) && REFERENCE.test(line.text.slice(keyEnd));
  // `Status: ready Type: AFK` has nothing but a space between its fields.
  const followsField = before.endsWith(" ") && KNOWN_KEY.test(line.text) && STARTS_WITH_KEY.test(before);
  if (!isSetOff && !opensSentence && !followsField) return undefined;
  // A heading such as `## Blocked by` is the commonest form, and needs none of the searches below.
  if (leads && keyEnd === line.text.length) return fieldBelow(doc, index, line, key);

  const remark = KEY_REMARK.exec(line.text.slice(keyEnd, keyEnd + REACH));
  const to = keyEnd + (remark?.[0].length ?? 0);
  const after = line.text.slice(to, to + REACH);
  const inTable = /^[ >]{0,8}\|/.test(line.text);
  const cell = inTable && CELL_END.exec(after);
  if (cell) return cellFields(doc, index, line, key, to + cell[0].length, leads);

  const colon = COLON.exec(after)?.[0] ?? "";
  if (!colon && !leads && !opensSentence) return undefined;
  const { value, start } = valueAt(line, to + colon.length, inTable ? CELL : NEXT_FIELD);
  if (NOTHING.test(value)) return fieldBelow(doc, index, line, key);
  if (!colon && !REFERENCE.test(value)) return undefined;
  const isInlineCode = before.endsWith("`") && !colon.startsWith("`");
  const weak = !colon || !isSetOff || to > keyEnd || line.level > 2 || isInlineCode || (inTable && !leads);
  return [{ key, value, start, line: index, isBelow: false, weak }];
}

/** A field in an HTML comment counts, unless a visible field with the same key follows closely: then it is an old value. */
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
  const { lines } = doc;
  const found: Field[] = [];
  let index = 0;
  let taken = -1;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(doc.text); match; match = pattern.exec(doc.text)) {
    while (index + 1 < lines.length && (lines[index + 1]?.start ?? 0) <= match.index) index++;
    const line = lines[index];
    if (!line || line.kind === "code" || line.level === 1 || index === taken) continue;
    const own = fieldsAt(doc, index, line, match.index - line.start, pattern.lastIndex - line.start);
    if (!own) continue;
    found.push(...own);
    taken = index;
  }
  if (found.length > 0 && doc.hasHtmlComment) markHidden(doc, found);
  return found.sort((a, b) => Number(a.weak) - Number(b.weak));
}
