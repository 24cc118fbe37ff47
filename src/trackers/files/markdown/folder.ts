import { oneLine, printable } from "../../../core/text.ts";
import { isClaim, isOwnSlice, type Prd } from "../../../model/prd.ts";
import { markIn } from "../../comments.ts";
import { type Doc, parseDocument, prose } from "../../text/document.ts";
import { titleOf } from "../../text/sections.ts";
import { storiesOf } from "../../text/stories.ts";
import { prdTitle } from "../../text/titles.ts";
import { byId, idProblems } from "../ids.ts";
import { folderNumber, sliceId } from "./layout.ts";
import type { FolderSource, SliceSource } from "./load.ts";
import { mirroredIssue, readSlice, remarksBuilt, type SliceFile } from "./slice.ts";
import { type FileStatus, rivalWarnings, type StatusReader, spanOf } from "./status.ts";
import { sliceWarnings, unknownStatus } from "./warnings.ts";

export interface PrdFolder {
  name: string;
  prd: Prd;
  /** In the order of `prd.slices`. */
  files: SliceFile[];
  /** The parent's text. */
  doc: Doc;
}

interface FolderOptions {
  statusOf: StatusReader;
  /** Set for afk's own workers, which need no parent file, and no slices under a ready parent. */
  own: boolean;
  /** The files of the slices that are closed, whatever they say. */
  merged?: Set<string>;
}

function sliceFiles(sources: SliceSource[], isBeside: boolean, { statusOf, merged }: FolderOptions): SliceFile[] {
  const files: SliceFile[] = [];
  for (const { where, stem, archived, text } of sources) {
    const doc = parseDocument(text);
    const status = statusOf(doc);
    // Beside the parent, a numbered file with no status is a note.
    if (isBeside && !status && !archived) continue;
    const open = !archived && !status?.roles.includes("closed") && !merged?.has(where);
    const ready = open && status !== undefined && !status.rival && status.roles.includes("ready-for-agent");
    files.push(readSlice(doc, status, { id: sliceId(stem), where, stem, open, ready }));
  }
  return files.sort((a, b) => byId(a.slice, b.slice));
}

/** A parent with no slices is its own only slice, once it is ready, claimed, waiting for an answer or closed. */
function ownSlice(
  { id, where, title }: Prd,
  doc: Doc,
  status: FileStatus | undefined,
  { merged }: FolderOptions,
): SliceFile[] {
  if (!status || status.rival) return [];
  const { roles } = status;
  const open = !roles.includes("closed") && !merged?.has(where);
  const ready = open && (roles.includes("ready-for-agent") || roles.some(isClaim));
  if (!ready && open && !roles.includes("needs-info")) return [];
  const file = readSlice(doc, status, { id, where, stem: title, open, ready });
  file.slice.title = prdTitle(file.slice.title);
  // Its blockers are the PRD's.
  return [{ ...file, refs: [] }];
}

function whyOwnWorkersOnly({ name, parent, slicesIn }: FolderSource, hasSlices: boolean): string | undefined {
  if (!folderNumber(name)) return "the folder has no number";
  if (parent?.toLowerCase() === "spec.md") return `its parent is ${parent}`;
  return hasSlices && slicesIn?.toLowerCase() !== "issues" ? "its slices are not in an issues folder" : undefined;
}

export function parseFolder(source: FolderSource, reading: FolderOptions): PrdFolder {
  const { statusOf, own } = reading;
  const { name, parent, where, text = "", problems } = source;
  const doc = parseDocument(text);
  const status = statusOf(doc);
  const role = status?.rival ? "other" : (status?.roles[0] ?? "other");
  const state = oneLine(status?.rival ? `${status.word} or ${status.rival.word}` : (status?.word ?? ""));
  const id = folderNumber(name) ?? name;
  let files = sliceFiles(source.slices, !source.slicesIn, reading);
  const prd: Prd = {
    id: printable(id),
    folder: name,
    title: prdTitle(titleOf(doc) ?? "") || oneLine(name),
    where,
    parentless: !parent,
    ledgerOnly: !parent,
    text,
    stateSpan: spanOf(status),
    issue: mirroredIssue(doc),
    role,
    state,
    hold: status?.isHold ? state : undefined,
    mark: role === "scheduled" ? markIn(prose(doc.lines)) : undefined,
    ownWorkersOnly: whyOwnWorkersOnly(source, files.length > 0),
    stories: storiesOf(doc),
    slices: [],
    blockers: [],
    warnings: [],
    problems,
  };
  if (!parent && problems.length === 0 && !(own && files.length > 0)) {
    const message = `${printable(where)} has no PRD.md or spec.md`;
    problems.push({ code: "no-parent", message, fix: `Write ${printable(where)}/PRD.md, or archive the folder` });
  }
  problems.push(...idProblems(id));

  if (own && files.length === 0) files = ownSlice(prd, doc, status, reading);
  prd.slices = files.map(({ slice }) => slice);
  if (isOwnSlice(prd)) {
    prd.title = prd.slices[0]?.title ?? prd.title;
    // The run closes it on its status line, so a claim there would make every PR conflict.
    prd.ledgerOnly = true;
  }
  if (remarksBuilt(status)) for (const slice of prd.slices) slice.looksFinished = slice.ready;
  if (role === "closed") return { name, prd, files, doc };

  prd.warnings = sliceWarnings(files, prd.slices);
  if (status) prd.warnings.push(...rivalWarnings(status, where));
  if (status && !status.isKnown) prd.warnings.push(unknownStatus(status.word, "the PRD", where));
  return { name, prd, files, doc };
}
