import type { Warning } from "../../../generated/schemas.ts";
import type { Slice } from "../../../model/prd.ts";
import type { BlockerRef } from "../../text/blockers.ts";
import { sliceTextOf, sliceType } from "../../text/content.ts";
import type { Doc } from "../../text/document.ts";
import { fields, key } from "../../text/fields.ts";
import { titleOf } from "../../text/sections.ts";
import { looksFinished, personWarnings, saysBuilt } from "../../text/signs.ts";
import { marksHitl, sliceHeading } from "../../text/titles.ts";
import { type FileStatus, rivalWarnings, spanOf } from "./status.ts";
import { commentsOf } from "./thread.ts";

/** A slice, with what is needed to link the blockers once every folder is read. */
export interface SliceFile {
  slice: Slice;
  stem: string;
  refs: BlockerRef[];
  /** Its status, where it is open and afk does not know the word. Empty where it has none. */
  unknownWord: string | undefined;
  warnings: Warning[];
}

/** A file with none of these has no ticked box and no comment. Not searching it saves a tenth of a large tracker's read. */
const ANY_SIGN = /\[x\]|comments|评论|評論/i;
const GITHUB = key("github issue", "github");

export function mirroredIssue(doc: Doc): number | undefined {
  const number = fields(doc, GITHUB)[0]?.value.match(/(?:^[\s*`"'[]*|#|\/issues\/)(\d{1,9})\b/)?.[1];
  return number === undefined ? undefined : Number(number);
}

/** As in `Status: ready-for-agent (implemented in #12)`. */
export const remarksBuilt = (status: FileStatus | undefined): boolean =>
  Boolean(status?.remark && saysBuilt(status.remark));

const isHitlBeside = ({ lines }: Doc, status: FileStatus | undefined): boolean =>
  status !== undefined && marksHitl(lines[status.field.line]?.text.replace(status.word, "") ?? "");

export function readSlice(
  doc: Doc,
  status: FileStatus | undefined,
  { id, where, stem, open, ready }: Pick<Slice, "id" | "where" | "open" | "ready"> & { stem: string },
): SliceFile {
  const heading = sliceHeading(titleOf(doc) || stem);
  const { type, verifyAfter, stories, blockers } = sliceTextOf(doc);
  const slice: Slice = {
    id,
    title: heading.title,
    where,
    issue: mirroredIssue(doc),
    text: doc.text,
    stateSpan: spanOf(status),
    open,
    ready,
    looksFinished: ready && (remarksBuilt(status) || (ANY_SIGN.test(doc.text) && looksFinished(doc, commentsOf(doc)))),
    type: sliceType(heading.type, isHitlBeside(doc, status) ? "hitl" : type, ready, status?.roles ?? []),
    verifyAfter,
    blockers: [],
    stories,
  };
  return {
    slice,
    stem,
    refs: blockers,
    unknownWord: open && !status?.isKnown ? (status?.word ?? "") : undefined,
    warnings: open && status?.rival ? rivalWarnings(status, where) : personWarnings(doc, slice),
  };
}
