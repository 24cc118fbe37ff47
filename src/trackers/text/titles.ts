import { oneLine } from "../../core/text.ts";
import type { Slice } from "../../model/prd.ts";

const TAG =
  /[[(（【][^[\]()（）【】]{0,12}\b(?:AFK|HITL)\b[^[\]()（）【】]{0,12}[\])）】]|(?<=^|[:：—–·.-] )(?:AFK|HITL)(?: ?[:：—–]| -) ?| [—–·|-] (?:AFK|HITL)$/gi;
const SLICE_PREFIX = /^(?:(?:issue|slice|ticket|task) ?)?#?\d{1,4}[a-z]? ?(?:[:：—–·]+|[-.] )/i;
const PRD_PREFIX = /^(?:\[(?:PRD|Spec)\]|(?:(?:PRD|Spec)(?:[ -]?#?\d{1,6})?|\d{1,3}) ?(?:[:：—–·]+|- ))/i;

/** A text that names both HITL and AFK counts as HITL. */
export function typeNamedIn(text: string): Slice["type"] {
  if (/(?<![a-z])HITL(?![a-z])/i.test(text)) return "hitl";
  return /(?<![a-z])AFK(?![a-z])/i.test(text) ? "afk" : "unmarked";
}

/** Whether a label, a remark or a criterion is marked HITL. `no HITL` and `was HITL` are not. */
export const marksHitl = (text: string): boolean =>
  /(?<![a-z]|\b(?:no|not|non|without|was|formerly|no longer)[ -])HITL(?![a-z])/i.test(text);

/** `[AFK] 2a — Text` is the AFK slice `Text`. */
export function sliceHeading(rawTitle: string): Pick<Slice, "title" | "type"> {
  const line = oneLine(rawTitle);
  const title = line.replace(TAG, "").trim().replace(SLICE_PREFIX, "").trim();
  return { title: title || line, type: typeNamedIn(line.match(TAG)?.join() ?? "") };
}

/** The `02` of `[AFK] 02 — Text` or `T02: Text`. */
export const numberInTitle = (rawTitle: string): string | undefined =>
  /^(?:(?:issue|slice|ticket|task) ?|T-?)?(\d{1,4}[a-z]?)\b/i.exec(oneLine(rawTitle).replace(TAG, "").trim())?.[1];

export function prdTitle(rawTitle: string): string {
  const line = oneLine(rawTitle);
  return line.replace(PRD_PREFIX, "").trim() || line;
}
