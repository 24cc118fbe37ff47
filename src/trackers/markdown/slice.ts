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
  /** The GitHub issue that it mirrors. */
  issue: number | undefined;
  refs: BlockerRef[];
  /** Its status, where it is open and afk does not know the word. */
  unknownWord: string | undefined;
  warnings: Warning[];
}

const GITHUB = key("github issue", "github");

export function mirroredIssue(doc: Doc): number | undefined {
  const number = fields(doc, GITHUB)[0]?.value.match(/(?:^[\s*`"'[]*|#|\/issues\/)(\d{1,9})\b/)?.[1];
  return number === undefined ? undefined : Number(number);
}

/** As in `Status: ready-for-agent (implemented in #12)`. */
export const remarksBuilt = (status: Status | undefined): boolean =>
  Boolean(status?.remark && saysBuilt(status.remark));

function isHitlBeside({ lines }: Doc, status: Status | undefined): boolean {
  const line = status && lines[status.field.line];
  return Boolean(line && marksHitl(line.text));
}

export function readSlice(
  doc: Doc,
  status: Status | undefined,
  { id, where, stem, open, ready }: Pick<Slice, "id" | "where" | "open" | "ready"> & { stem: string },
): SliceFile {
  const heading = sliceHeading(titleOf(doc) || stem);
  const { type, verifyAfter, stories, blockers } = sliceTextOf(doc);
  const slice: Slice = {
    id,
    title: heading.title,
    where,
    text: doc.text,
    stateSpan: status && { start: status.start, end: status.start + status.word.length },
    open,
    ready,
    looksFinished: ready && (remarksBuilt(status) || looksFinished(doc, commentsOf(doc))),
    type: sliceType(heading.type, isHitlBeside(doc, status) ? "hitl" : type, ready, status?.roles ?? []),
    verifyAfter,
    blockers: [],
    stories,
  };
  return {
    id,
    slice,
    stem,
    issue: mirroredIssue(doc),
    refs: blockers,
    unknownWord: open && status && !status.isKnown ? status.word : undefined,
    warnings: open && status?.rival ? rivalWarnings(status, where) : personWarnings(doc, slice),
  };
}
