import { AfkError } from "../../core/diagnostics.ts";
import { oneLine, printable } from "../../core/text.ts";
import type { Reason } from "../../generated/schemas.ts";
import { type Doc, parseDocument, prose } from "../../markdown/document.ts";
import { fields, key } from "../../markdown/fields.ts";
import { titleOf } from "../../markdown/sections.ts";
import type { Files } from "../../repo/checkout-port.ts";
import type { BlockerRef } from "../blockers.ts";
import { markIn } from "../comments.ts";
import { eitherType, sliceTextOf } from "../content.ts";
import { storiesOf } from "../stories.ts";
import { prdTitle, sliceHeading } from "../titles.ts";
import type { Prd, Slice } from "../tracker.ts";
import {
  byId,
  folderNumber,
  isArchive,
  isSliceFile,
  isUsableId,
  parentAmong,
  ROOT,
  sliceId,
  stemOf,
} from "./layout.ts";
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
  const number = /(?:^[\s*`"'[]*|#|\/issues\/)(\d{1,9})\b/.exec(fields(doc, GITHUB)[0]?.value ?? "")?.[1];
  return number === undefined ? undefined : Number(number);
}

function readSlice(doc: Doc, where: string, stem: string, archived: boolean, statusOf: StatusReader): SliceFile {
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
    open,
    ready,
    type: !ready && roles.includes("ready-for-human") ? "hitl" : eitherType(heading.type, type),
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
    issue: mirroredIssue(doc),
    role,
    state: oneLine(status?.word ?? ""),
    mark: role === "scheduled" ? markIn(prose(doc.lines)) : undefined,
    stories: storiesOf(doc),
  };
}

/** What cannot be read spoils its own PRD and no other. */
function attempt<T>(problems: Reason[], read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof AfkError)) throw error;
    const [{ summary, detail, fix = "Mend it, or move it out of the folder" }] = error.diagnostics;
    problems.push({ code: "unreadable", message: oneLine(detail ? `${summary}: ${detail}` : summary), fix });
    return undefined;
  }
}

function readSlices(
  files: Files,
  folder: string,
  archived: boolean,
  statusOf: StatusReader,
  problems: Reason[],
): SliceFile[] {
  return (attempt(problems, () => files.list(folder)) ?? []).flatMap(({ name, isFolder }) => {
    const path = `${folder}/${name}`;
    // No worker reads an archived slice, so one that cannot be read spoils nothing.
    if (isFolder) return !archived && isArchive(name) ? readSlices(files, path, true, statusOf, []) : [];
    if (!isSliceFile(name)) return [];
    const text = attempt(problems, () => files.read(path)) ?? "";
    return readSlice(parseDocument(text), path, stemOf(name), archived, statusOf);
  });
}

export function readFolder(files: Files, name: string, statusOf: StatusReader): Folder {
  const path = `${ROOT}/${name}`;
  const problems: Reason[] = [];
  const entries = attempt(problems, () => files.list(path));
  const parent = parentAmong(entries?.filter((entry) => !entry.isFolder).map((entry) => entry.name) ?? []);
  const issues = entries?.find((entry) => entry.name.toLowerCase() === "issues");
  const where = parent ? `${path}/${parent}` : path;
  const text = parent && attempt(problems, () => files.read(where));
  const slices = issues ? readSlices(files, `${path}/${issues.name}`, false, statusOf, problems).sort(byId) : [];

  const number = folderNumber(name);
  if (entries && !parent) {
    const message = `${printable(path)} has no PRD.md or spec.md`;
    problems.push({ code: "no-parent", message, fix: `Write ${printable(path)}/PRD.md, or archive the folder` });
  }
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
