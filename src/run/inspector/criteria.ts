// The acceptance criteria that a request lists. The inspector's verdict must account for each, or one that it overlooks
// would count as met.
import { fold, oneLine } from "../../core/text.ts";
import type { Prd, Slice } from "../../model/prd.ts";
import { visibleLines } from "../../trackers/files/checklist/boxes.ts";
import { LIST_ITEM, type Line, parseDocument } from "../../trackers/text/document.ts";
import { isCommentsHeading, titleLine } from "../../trackers/text/sections.ts";

/** These two are for a folded heading, which has no emoji, spaces or punctuation. */
const CRITERIA =
  /acceptancecriteri|验收|驗收|^\d*(?:acceptance|(?:success|exit)?criteria|donewhen|definitionofdone|acs?\d*$|(?:\w*functional|technical)?requirements)/;
const NOT_CRITERIA = /^\d*(?:blockedby|dependson|dependencies|prerequisites|outofscope|nongoals|openquestions)$/;
/** A line such as `**Out of scope:**` or `Done when:` heads what follows, below any real heading. */
const LABEL = /^(?:\*\*|__|\S[^:：]{0,40}[:：][*_\s]*$)/u;
/** A plain label, such as `On errors:`, stands beneath a bold one. */
const [BOLD_LEVEL, PLAIN_LEVEL] = [7, 8];
const BOX = /^\[[ xX]\]\s*/;
/** The prompt's own `[2]`, or a plain `2.`, also in bold or after "Criterion". */
const NUMBER = /^[\s*_`#(]*(?:(?:criterion|item)[\s*_#]*)?(?:\[(\d+)\]|(\d+)[*_]*(?:[.:)](?!\d)| [-–—] ))/i;

/** 0 for a line that heads nothing. The bare words "Acceptance criteria" head a list also as a title or an item. */
function levelOf({ level, text }: Line, isTitle: boolean): number {
  if (fold(text) === "acceptancecriteria") return (!isTitle && level) || BOLD_LEVEL;
  if (isTitle || LIST_ITEM.test(text)) return 0;
  return level || (LABEL.test(text) ? (/^[*_]/.test(text) ? BOLD_LEVEL : PLAIN_LEVEL) : 0);
}

/** Each list item under a heading of criteria, however deep. With `boxesCount`, each box under other headings too. */
function listedIn(text: string, boxesCount: boolean): string[] {
  const doc = parseDocument(text);
  const [visible, title] = [visibleLines(doc), titleLine(doc)];
  /** By level, whether the heading over this line is one of criteria. It is undefined where its name does not tell. */
  const headings: (boolean | undefined)[] = [];
  return doc.lines.flatMap((line, index) => {
    if (!visible.has(index)) return [];
    const [level, name] = [levelOf(line, line === title), fold(line.text)];
    if (level === 0 && LIST_ITEM.test(line.text)) {
      const item = line.text.replace(LIST_ITEM, "");
      const isCriterion = headings.findLast((says) => says !== undefined) ?? (boxesCount && BOX.test(item));
      return isCriterion ? oneLine(item.replace(BOX, "")) : [];
    }
    if (level === 0) {
      // A paragraph ends what a label such as `Blocked by:` has set apart.
      if (/^\S/.test(line.text) && headings.length > BOLD_LEVEL && headings.at(-1) === false) headings.pop();
      return [];
    }
    headings.length = level;
    headings.push(NOT_CRITERIA.test(name) || isCommentsHeading(line) ? false : CRITERIA.test(name) || undefined);
    return [];
  });
}

/** Those of `slices`, and the PRD's once no other slice is open. A spec's boxes are tasks, which may cover only part of it. */
export function listedCriteria(prd: Prd, slices: Slice[]): string[] {
  const isWhole = !prd.documents && prd.slices.every((slice) => !slice.open || slices.includes(slice));
  const ofSlices = slices.flatMap(({ text, boxes, bodyLength = text.length }) => {
    // A box in an issue's comment is somebody's own to-do, unless the comment lists it as a criterion.
    const [body, comments] = [text.trimStart().slice(0, bodyLength), text.trimStart().slice(bodyLength)];
    return [...listedIn(body, !boxes), ...listedIn(comments, false)];
  });
  return [...new Set([...ofSlices, ...(isWhole ? listedIn(prd.text, false) : [])])].filter(fold);
}

/** The criterion that a verdict's text names by number, or else that text. Before a quote, `2.` may be its own count. */
export function spelledOut(text: string, listed: string[]): string {
  const [start = "", bracketed, plain] = text.match(NUMBER) ?? [];
  const named = listed[Number(bracketed ?? plain) - 1];
  const isQuoted = (each = "") => [text, text.slice(start.length)].map(fold).includes(fold(each));
  return (plain && [named, ...listed].find(isQuoted)) || named || text;
}

/** Each text accounts for one listed criterion: the same but for its markup, or else the longest whose words it quotes. */
export function omittedFrom(texts: string[], listed: string[]): string[] {
  const bare = (text: string) => text.replace(/[`*\s]|\.$/g, "");
  const [said, asked] = [new Set(texts.map(bare)), new Set(listed.map(bare))];
  const omitted = new Set(listed.filter((each) => !said.has(bare(each))).sort((a, b) => b.length - a.length));
  for (const text of texts.filter((each) => !asked.has(bare(each))).map(fold))
    omitted.delete([...omitted].find((each) => text.includes(fold(each))) ?? "");
  return listed.filter((each) => omitted.has(each));
}
