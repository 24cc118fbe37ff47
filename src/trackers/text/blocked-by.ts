// Finds a text's `Blocked by` fields. What each line of them means is read in blockers.ts.
import { type BlockerRef, parseBlockers } from "./blockers.ts";
import type { Doc } from "./document.ts";
import { type Field, fields, key } from "./fields.ts";
import { inLineOrder, listOf } from "./lists.ts";
import { headingText, isCommentsHeading, sectionHeadings } from "./sections.ts";

const BLOCKED_BY = key(
  ...["blocked (?:by|on)", "bloquead[oa] por", "bloquée? par", "被?阻塞[于於]?"],
  ...["depends on", "依[赖賴][于於]?"],
  ...["blockers", "dependencies", "prerequisites", "requires", "前置(?:依[赖賴])?"],
);
/** `Depends on` also lists libraries and services, so only a number or a path under it is a blocker. */
const LOOSE_KEY = /^(?:depends|依)/i;
/** Keys such as `Requires` seldom name slices. They count only in a file with no clearer key, and only for a number or file. */
const VAGUE_KEY = /^(?:blockers|dependencies|prereq|requires|前置)/i;
/** Under any other heading of a parent, a `Blocked by` belongs to a slice that is planned there. */
const ABOUT_THE_PRD = /^\W*(?:blocked by|dependenc|prerequisite|status|meta|agent brief|被?阻塞|依[赖賴]|状态)/i;

const MOST_FIELDS = 50;
const MOST_CHARACTERS = 10_000;
/** Ranges such as `01-05` are counted before they are expanded, since each may stand for 200 slices. */
const MOST_RANGES = 50;
const RANGE = /\d ?(?:[-–~]|\.{2,3}|to|through) ?#?\d/g;
const MOST_BLOCKERS = 200;
const TOO_MANY: BlockerRef[] = [{ kind: "title", text: "(a list too long to read)" }];

/** After the first field, one that is quoted, commented out, in a table or in the comments only talks about blockers. */
function withoutEchoes(doc: Doc, found: Field[]): Field[] {
  const headingOver = sectionHeadings(doc);
  const isQuoted = (field: Field | undefined) => /^\s*>/.test(doc.lines[field?.line ?? 0]?.text ?? "");
  const isEcho = (field: Field) =>
    field.hidden ||
    (isQuoted(field) && !isQuoted(found[0])) ||
    (field.weak && doc.lines[field.line]?.text.includes("|")) ||
    isCommentsHeading(headingOver[field.line]);
  return found.filter((field, index) => index === 0 || !isEcho(field));
}

const namesSlice = (ref: BlockerRef): boolean =>
  ref.kind === "number" ? ref.hash || ref.id.startsWith("0") : ref.kind === "path" && /^(?:\.\/)?\d/.test(ref.path);

const WRAPS_AT = 60;
const GOES_ON = /(?:[,;，、；+&]| and)\s*$/;
/** A blank line, a heading, a list, a table, a quote or another field. */
const NEW_BLOCK = /^\s*(?:$|#{1,6} |[-*+] |\d+[.)] |[|>]|[*_]*\p{L}[^:：,;.\d]{0,30}[:：])/u;
const ANOTHER_REF = /(?:^ *|[,;，、；] ?| and )#?\d/;

/** A value with the rest of its paragraph, where that is a list which was wrapped. */
function unwrapped({ lines }: Doc, { line, value }: Field): string {
  let rest = "";
  for (let at = line; rest.length < MOST_CHARACTERS; at++) {
    const [text = "", next = ""] = [lines[at]?.text, lines[at + 1]?.text];
    const isFull = text.length >= WRAPS_AT && !/[.。]\s*$/.test(text);
    if (!next || !(isFull || GOES_ON.test(text.slice(-WRAPS_AT))) || NEW_BLOCK.test(next)) break;
    rest += ` ${next}`;
  }
  return ANOTHER_REF.test(rest) ? value + rest : value;
}

function refsIn(doc: Doc, all: Field[]): BlockerRef[] {
  const found = withoutEchoes(doc, inLineOrder(all));
  const refs: BlockerRef[] = [];
  let lists = 0;
  let characters = 0;
  let readTo = -1;
  for (const field of found) {
    if (field.start <= readTo) continue;
    const { lines, end } = field.isBelow ? listOf(doc, field) : { lines: [unwrapped(doc, field)], end: field.start };
    readTo = end;
    for (const line of lines) characters += line.length;
    if (++lists > MOST_FIELDS || characters > MOST_CHARACTERS) return TOO_MANY;
    if ((lines.join().match(RANGE)?.length ?? 0) > MOST_RANGES) return TOO_MANY;
    for (const ref of parseBlockers(lines)) {
      if (ref.kind === "title" && LOOSE_KEY.test(field.key)) continue;
      if (VAGUE_KEY.test(field.key) && !namesSlice(ref)) continue;
      if (refs.push({ ...ref, line: field.line + 1 }) > MOST_BLOCKERS) return TOO_MANY;
    }
  }
  return refs;
}

/** The blockers of a slice, from every one of its `Blocked by` fields. */
export function sliceBlockersOf(doc: Doc): BlockerRef[] {
  const found = fields(doc, BLOCKED_BY);
  const clear = found.filter((field) => !VAGUE_KEY.test(field.key));
  return refsIn(doc, clear.length > 0 ? clear : found);
}

/** The blockers that a parent names for the whole PRD. */
export function prdBlockersOf(doc: Doc): BlockerRef[] {
  const found = fields(doc, BLOCKED_BY).filter((field) => !LOOSE_KEY.test(field.key) && !VAGUE_KEY.test(field.key));
  const headingOver = sectionHeadings(doc, 6);
  const isOwn = ({ line, weak }: Field) => {
    const heading = headingOver[line];
    if (weak && doc.lines[line]?.text.includes("|")) return false;
    return !heading || (heading.level === 2 && ABOUT_THE_PRD.test(headingText(heading)));
  };
  return refsIn(doc, found.filter(isOwn));
}
