// Signs in a slice's text that it is built already, or that part of it needs a person.
import type { Warning } from "../../generated/schemas.ts";
import { firstFew } from "../../model/names.ts";
import type { Slice } from "../../model/prd.ts";
import { isOwnComment } from "../comments.ts";
import { type Doc, LIST_ITEM, type Line } from "./document.ts";
import { isCommentsHeading, sectionHeadings } from "./sections.ts";
import { marksHitl } from "./titles.ts";

const BOX = /^[\s>]{0,40}(?:[-*+]|\d{1,4}[.)]) +\[([ xX])\]/;
const NOT_CRITERIA = /blocked by|depend|prerequisite|triage|阻塞|依[赖賴]/i;
const CRITERIA = /acceptance|criteria|done when|definition of done|验收|驗收/i;

const BUILT = "(?:done|implemented|completed?|built|shipped|merged|landed|fixed|resolved|delivered|finished)";
const SAYS_BUILT = new RegExp(
  [
    // `Done.`, `2027-01-02 ana: Implemented in #12`
    String.raw`(?:^|[:：—–(（] ?|\d |- )[^\p{L}\p{N}]{0,6}(?:all |already |fully )?${BUILT}[*_]{0,2}(?: ?(?:$|[.!,:;()—–✅-]\B|\d{4}-)| (?:in|by|via|on|as|and|with commit) )`,
    String.raw`\b(?:this|it|slice|issue|everything|work) (?:is|was|has been) (?:now |already |fully )?${BUILT}\b`,
    "已(?:经)?(?:完成|实现|合并)",
  ].join("|"),
  "imu",
);
const RESERVATION =
  /\b(?:not|partly|partial(?:ly)?|except|remain(?:s|ing)|still|todo|but|once|when|until|if|after|reopen(?:ed)?|revert(?:ed)?|triage)\b|n['’]t\b|[?？]|未|部分/i;
const OPENING = 400;

/** Whether a comment, or the remark on a status, opens by saying that the work is built, with no reservation. */
export function saysBuilt(text: string): boolean {
  const opening = text.slice(0, OPENING);
  // The first line may hold only a date or a name.
  return SAYS_BUILT.test(opening.trim().split(/\n+/, 2).join("\n")) && !RESERVATION.test(opening);
}

/** The lines that could be criteria, each with its index and the heading over it. */
function* criteria(doc: Doc): Generator<{ line: Line; index: number; heading: string }> {
  const headingOver = sectionHeadings(doc, 6);
  const sectionOver = sectionHeadings(doc);
  for (const [index, line] of doc.lines.entries()) {
    const heading = headingOver[index]?.text.slice(0, OPENING) ?? "";
    if (line.kind !== "text" || !LIST_ITEM.test(line.text) || NOT_CRITERIA.test(heading)) continue;
    if (!isCommentsHeading(sectionOver[index]) || CRITERIA.test(heading)) yield { line, index, heading };
  }
}

function isAllTicked(doc: Doc): boolean {
  const boxes = [...criteria(doc)].flatMap(({ line }) => BOX.exec(line.text)?.[1] ?? []);
  return boxes.length > 0 && !boxes.includes(" ");
}

/** Whether every box is ticked, or the last comment that is not afk's says that it is built. */
export function looksFinished(doc: Doc, comments: string[]): boolean {
  const last = comments.findLast((comment) => !isOwnComment(comment));
  return isAllTicked(doc) || (last !== undefined && saysBuilt(last));
}

/** For a ready slice that an agent would take although one of its criteria is marked HITL. */
export function personWarnings(doc: Doc, { id, where, ready, type }: Slice): Warning[] {
  if (!ready || type === "hitl" || !doc.text.includes("HITL")) return [];
  for (const { line, index, heading } of criteria(doc)) {
    const isCriterion = BOX.test(line.text) || CRITERIA.test(heading) || /\bAC-?\d/.test(line.text);
    if (!isCriterion || !marksHitl(line.text)) continue;
    const message = `A criterion of slice ${id} is marked HITL, on line ${index + 1}`;
    return [{ code: "needs-person", message, where, fix: "Check that one yourself, or mark the whole slice as HITL" }];
  }
  return [];
}

/** One warning for those of a PRD's slices that look finished. */
export function finishedWarnings(slices: Slice[]): Warning[] {
  const [first, ...more] = slices.filter((slice) => slice.looksFinished);
  if (!first) return [];
  const which = more.length > 0 ? `Slices ${listedIds([first, ...more])} look` : `Slice ${first.id} looks`;
  const message = `${which} finished: every box is ticked, or a note says so`;
  return [{ code: "looks-finished", message, where: first.where, fix: "Close what is built, or note what is left" }];
}

export const listedIds = (slices: Slice[]): string =>
  firstFew(
    slices.map(({ id }) => id),
    8,
  );
