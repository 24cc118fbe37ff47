import type { Reason } from "../../../generated/schemas.ts";
import type { Files } from "../../../git/checkout-port.ts";
import { attempt } from "../attempt.ts";
import { isArchive } from "../ids.ts";
import { isSliceFile, parentAmong, ROOT, sliceNumber, slicesFolderAmong, stemOf } from "./layout.ts";

export interface SliceSource {
  where: string;
  stem: string;
  archived: boolean;
  text: string;
}

/** A PRD folder's files, read and not yet parsed. */
export interface FolderSource {
  name: string;
  /** The name of the parent's file. */
  parent?: string;
  where: string;
  text?: string;
  slices: SliceSource[];
  /** The folder of its slices, such as `issues`. Without one, they are the numbered files beside the parent. */
  slicesIn?: string;
  problems: Reason[];
}

function loadSlices(files: Files, folder: string, archived: boolean, into: FolderSource): void {
  // No worker reads an archived slice, so an unreadable one is no problem of the PRD.
  const problems = archived ? [] : into.problems;
  for (const { name, isFolder } of attempt(problems, () => files.list(folder)) ?? []) {
    const where = `${folder}/${name}`;
    if (isFolder && !archived && isArchive(name)) loadSlices(files, where, true, into);
    if (isFolder || !isSliceFile(name)) continue;
    const stem = stemOf(name);
    if (!into.slicesIn && !sliceNumber(stem)) continue;
    into.slices.push({ where, stem, archived, text: attempt(problems, () => files.read(where)) ?? "" });
  }
}

export function loadFolder(files: Files, name: string): FolderSource {
  const path = `${ROOT}/${name}`;
  const problems: Reason[] = [];
  const entries = attempt(problems, () => files.list(path));
  const parent = parentAmong(entries?.filter((entry) => !entry.isFolder).map((entry) => entry.name) ?? []);
  const where = parent ? `${path}/${parent}` : path;
  const text = parent && attempt(problems, () => files.read(where));
  const slicesIn = slicesFolderAmong(entries?.map((entry) => entry.name) ?? []);
  const source: FolderSource = { name, parent, where, text, slices: [], slicesIn, problems };
  if (entries) loadSlices(files, slicesIn ? `${path}/${slicesIn}` : path, false, source);
  return source;
}
