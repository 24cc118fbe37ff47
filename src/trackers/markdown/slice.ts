import type { Warning } from "../../generated/schemas.ts";
import type { Slice } from "../../model/prd.ts";
import type { BlockerRef } from "../blockers.ts";
import { sliceTextOf, sliceType } from "../content.ts";
import { looksFinished, personWarnings, saysBuilt } from "../signs.ts";
import type { Doc } from "../text/document.ts";
import { fields, key } from "../text/fields.ts";
import { titleOf } from "../text/sections.ts";
import { marksHitl, sliceHeading } from "../titles.ts";
import { rivalWarnings, type Status } from "./status.ts";
import { commentsOf } from "./thread.ts";

/** A slice, with what is needed to link the blockers once every folder is read. */
export interface SliceFile {
  id: string;
  slice: Slice;
  stem: string;
  refs: BlockerRef[];
  /** Its status, where it is open and afk does not know the word. Empty where it has none. */
  unknownWord: string | undefined;
  warnings: Warning[];
}

/** One quick look, which spares most files the search for ticked boxes, comments and HITL criteria. */
const ANY_SIGN = /\[x\]|hitl|comments|评论|評論/i;
const GITHUB = key("github issue", "github");

export function mirroredIssue(doc: Doc): number | undefined {
  const number = fields(doc, GITHUB)[0]?.value.match(/(?:^[\s*`"'[]*|#|\/issues\/)(\d{1,9})\b/)?.[1];
  return number === undefined ? undefined : Number(number);
}

/** As in `Status: ready-for-agent (implemented in #12)`. */
export const remarksBuilt = (status: Status | undefined): boolean =>
  Boolean(status?.remark && saysBuilt(status.remark));

function isHitlBeside({ lines }: Doc, status: Status | undefined): boolean {
  const text = status && lines[status.field.line]?.text;
  if (!text || text.length === status.field.key.length + ": ".length + status.word.length) return false;
  return marksHitl(text);
}

export function readSlice(
  doc: Doc,
  status: Status | undefined,
  { id, where, stem, open, ready }: Pick<Slice, "id" | "where" | "open" | "ready"> & { stem: string },
): SliceFile {
  const heading = sliceHeading(titleOf(doc) || stem);
  const { type, verifyAfter, stories, blockers } = sliceTextOf(doc);
  const hasSigns = ready && ANY_SIGN.test(doc.text);
  const slice: Slice = {
    id,
    title: heading.title,
    where,
    issue: mirroredIssue(doc),
    text: doc.text,
    stateSpan: status && { start: status.start, end: status.start + status.word.length },
    open,
    ready,
    looksFinished: ready && (remarksBuilt(status) || (hasSigns && looksFinished(doc, commentsOf(doc)))),
    type: sliceType(heading.type, isHitlBeside(doc, status) ? "hitl" : type, ready, status?.roles ?? []),
    verifyAfter,
    blockers: [],
    stories,
  };
  return {
    id,
    slice,
    stem,
    refs: blockers,
    unknownWord: open && !status?.isKnown ? (status?.word ?? "") : undefined,
    warnings: open && status?.rival ? rivalWarnings(status, where) : hasSigns ? personWarnings(doc, slice) : [],
  };
}
