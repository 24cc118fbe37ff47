import { oneLine, printable } from "../../core/text.ts";
import type { Prd, Slice } from "../../model/prd.ts";
import type { BlockerRef } from "../blockers.ts";
import { markIn } from "../comments.ts";
import { sliceTextOf, sliceType } from "../content.ts";
import { storiesOf } from "../stories.ts";
import { type Doc, parseDocument, prose } from "../text/document.ts";
import { fields, key } from "../text/fields.ts";
import { titleOf } from "../text/sections.ts";
import { prdTitle, sliceHeading } from "../titles.ts";
import { byId, folderNumber, isUsableId, sliceId } from "./layout.ts";
import type { FolderSource, SliceSource } from "./load.ts";
import type { StatusReader } from "./status.ts";

/** A slice, with what is needed to link the blockers once every folder is read. */
export interface SliceFile {
  id: string;
  slice: Slice;
  stem: string;
  /** The GitHub issue that it mirrors. */
  issue: number | undefined;
  refs: BlockerRef[];
}

export interface Folder {
  name: string;
  prd: Prd;
  /** In the order of `prd.slices`. */
  files: SliceFile[];
}

const GITHUB = key("github issue", "github");

function mirroredIssue(doc: Doc): number | undefined {
  const number = fields(doc, GITHUB)[0]?.value.match(/(?:^[\s*`"'[]*|#|\/issues\/)(\d{1,9})\b/)?.[1];
  return number === undefined ? undefined : Number(number);
}

function readSlice({ where, stem, archived, text }: SliceSource, statusOf: StatusReader): SliceFile {
  const doc = parseDocument(text);
  const id = sliceId(stem);
  const heading = sliceHeading(titleOf(doc) || stem);
  const { type, verifyAfter, stories, blockers } = sliceTextOf(doc);
  const roles = statusOf(doc)?.roles ?? [];
  const open = !archived && !roles.includes("closed");
  const ready = open && roles.includes("ready-for-agent");
  const slice: Slice = {
    id,
    title: heading.title,
    where,
    text,
    open,
    ready,
    type: sliceType(heading.type, type, ready, roles),
    verifyAfter,
    blockers: [],
    stories,
  };
  return { id, slice, stem, issue: mirroredIssue(doc), refs: blockers };
}

function readParent(doc: Doc, name: string, statusOf: StatusReader): Partial<Prd> {
  const status = statusOf(doc);
  const role = status?.roles[0] ?? "other";
  return {
    title: prdTitle(titleOf(doc) ?? "") || oneLine(name),
    text: doc.text,
    issue: mirroredIssue(doc),
    role,
    state: oneLine(status?.word ?? ""),
    mark: role === "scheduled" ? markIn(prose(doc.lines)) : undefined,
    stories: storiesOf(doc),
  };
}

export function parseFolder(source: FolderSource, statusOf: StatusReader): Folder {
  const { name, parent, where, text, problems } = source;
  const slices = source.slices.map((slice) => readSlice(slice, statusOf)).sort(byId);
  const number = folderNumber(name);
  if (!isUsableId(number ?? name)) {
    const fix = "Rename the folder, using letters, digits and dashes";
    problems.push({ code: "wrong-layout", message: "Its folder's name cannot serve as an id", fix });
  }
  const prd: Prd = {
    id: number ?? printable(name),
    folder: name,
    title: oneLine(name),
    where,
    role: "other",
    state: "",
    slices: slices.map(({ slice }) => slice),
    problems,
    ...(text ? readParent(parseDocument(text), name, statusOf) : {}),
  };
  if (!number) prd.widerLayout = "the folder has no number";
  else if (parent?.toLowerCase() === "spec.md") prd.widerLayout = `its parent is ${parent}`;
  return { name, prd, files: slices };
}
