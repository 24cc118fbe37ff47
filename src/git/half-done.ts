// Tells an edit that afk did not get to commit from one of the user's. afk notes a hash of each text before it writes
// it, and only over a file that holds nothing of the user's, so a file that still has a noted hash is safe to restore.

import { createHash } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { quietly } from "../core/quietly.ts";
import { readBlobs } from "./blobs.ts";
import type { UsersClone } from "./clone.ts";
import { decodeExactly, type WorkingTree } from "./files.ts";
import { gitFailure } from "./git.ts";
import { awaitUnlocked } from "./git-locks.ts";
import { stage, type TreeFile } from "./objects.ts";
import { readState, writeState } from "./state-files.ts";
import type { DirtyFile, Status } from "./status.ts";

const NOTES = "edits.json";

interface Note {
  path: string;
  /** The hashes of the texts that afk wrote. */
  wrote: string[];
  /** The hash of the text that it started from. The index still has that where a commit was cut short. */
  found: string;
}

export interface HalfDone {
  /** By path: HEAD's version, and its text as a checkout would write it. */
  files: Map<string, { head: TreeFile; text: string }>;
  /** The temporary files of atomic writes that were cut short. */
  litter: string[];
}

/** Line ends are left out, because git may convert them between the index and the working tree. */
const hashOf = (text: string): string => createHash("sha256").update(text.replaceAll("\r\n", "\n")).digest("hex");

function readNotes(gitDir: string): Note[] {
  const notes = readState(gitDir, NOTES);
  return Array.isArray(notes)
    ? notes.filter((note) => typeof note?.path === "string" && Array.isArray(note.wrote))
    : [];
}

/** Forgets these paths, or all. */
export function forgetEdits(gitDir: string, paths?: string[]): void {
  const notes = readNotes(gitDir);
  const kept = notes.filter(({ path }) => paths && !paths.includes(path));
  if (kept.length < notes.length) writeState(gitDir, NOTES, kept);
}

/** Undefined where the file is missing or unreadable, which no write of afk's causes. */
function hashOfFile(tree: WorkingTree, path: string): string | undefined {
  const text = quietly(() => tree.read(path));
  return text === undefined ? undefined : hashOf(text);
}

/** An atomic write fills `<path>.<digits>`, then renames it. */
function isLitter({ tree }: UsersClone, notes: Note[], path: string): boolean {
  const note = notes.find((other) => other.path !== path && other.path === path.replace(/\.\d{1,10}$/, ""));
  return note !== undefined && [hashOf(""), note.found, ...note.wrote].includes(hashOfFile(tree, path) ?? "");
}

async function isHalfDone(
  { git, tree }: UsersClone,
  notes: Note[],
  { path, head, index }: DirtyFile,
): Promise<boolean> {
  const note = notes.find((other) => other.path === path);
  if (!note || !head || !index || head.mode !== index.mode) return false;
  if (!note.wrote.includes(hashOfFile(tree, path) ?? "")) return false;
  if (index.oid === head.oid) return true;
  const [staged] = await readBlobs(git, [index.oid]);
  return [note.found, ...note.wrote].includes(hashOf(String(staged)));
}

/** Writes the file, first noting the text unless the user has edits there. `status` is from before the write. */
export async function writeNoted(
  clone: UsersClone,
  status: Status,
  path: string,
  edit: (text: string) => string,
): Promise<void> {
  const dirty = status.dirty.find((file) => file.path === path);
  const notes = readNotes(clone.gitDir);
  const onlyOurs = !dirty || (await isHalfDone(clone, notes, dirty));
  const before = clone.tree.read(path);
  if (before === undefined) return;
  const after = edit(before);
  if (after === before) return;
  if (onlyOurs) {
    const { wrote = [], found = hashOf(before) } = (dirty && notes.find((note) => note.path === path)) ?? {};
    const others = notes.filter((note) => note.path !== path);
    writeState(clone.gitDir, NOTES, [...others, { path, found, wrote: [...wrote, hashOf(after)] }]);
  }
  clone.tree.write(path, after);
}

export async function findHalfDone(clone: UsersClone, status: () => Promise<Status>): Promise<HalfDone> {
  const found: HalfDone = { files: new Map(), litter: [] };
  const notes = readNotes(clone.gitDir);
  if (notes.length === 0) return found;
  for (const file of (await status()).dirty) {
    const { path, head, index } = file;
    if (head && (await isHalfDone(clone, notes, file))) {
      const shown = await clone.git.attempt(["cat-file", "--filters", `--path=${path}`, head.oid]);
      if (!shown.ok) throw gitFailure("cat-file", shown);
      found.files.set(path, { head, text: decodeExactly(path, shown.bytes) });
    } else if (!head && !index && isLitter(clone, notes, path)) found.litter.push(path);
  }
  return found;
}

export async function undoHalfDone(clone: UsersClone, status: () => Promise<Status>): Promise<void> {
  const { files, litter } = await findHalfDone(clone, status);
  if (files.size > 0) await awaitUnlocked([join(clone.gitDir, "index")]);
  // The index goes first: cut short after it, the file is still recognised as half-done.
  await stage(
    clone.git,
    [...files.values()].map(({ head }) => head),
  );
  for (const [path, { text }] of files) clone.tree.write(path, text);
  for (const path of litter) rmSync(join(clone.root, path), { force: true });
  forgetEdits(clone.gitDir);
}
