// Blobs, trees and indexes, in batches.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Git, gitFailure, literal, records } from "./git.ts";

export interface TreeFile {
  path: string;
  mode: string;
  oid: string;
}

export type IndexEnv = { GIT_INDEX_FILE: string };

export async function listTree(git: Git, commit: string, paths: string[]): Promise<TreeFile[]> {
  return records(await git.run(["ls-tree", "-r", "-z", commit, "--", ...paths.map(literal)])).map((record) => {
    const tab = record.indexOf("\t");
    const [mode = "", , oid = ""] = record.slice(0, tab).split(" ");
    return { path: record.slice(tab + 1), mode, oid };
  });
}

/** A name is an object id or `commit:path`. Undefined where it is no file. */
export async function readBlobs(git: Git, names: string[]): Promise<(Buffer | undefined)[]> {
  if (names.length === 0) return [];
  // The protocol is one name a line, so a name with a line break is asked for as one that is missing.
  const input = names.map((name) => (name.includes("\n") ? "\n" : `${name}\n`)).join("");
  const result = await git.attempt(["cat-file", "--batch", "--buffer", "--follow-symlinks"], { input });
  if (!result.ok) throw gitFailure("cat-file", result);
  const { bytes } = result;
  let at = 0;
  return names.map(() => {
    const start = bytes.indexOf("\n", at) + 1;
    const [, kind, size] = bytes.toString("utf8", at, start).match(/^(?:[0-9a-f]+ )?([a-z]+) (\d+)\n$/) ?? [];
    at = size === undefined ? start : start + Number(size) + 1;
    return kind === "blob" ? bytes.subarray(start, at - 1) : undefined;
  });
}

export const writeBlob = (git: Git, text: string): Promise<string> =>
  git.run(["hash-object", "-w", "--no-filters", "--stdin"], { input: text });

/** Mode `000000` removes the file. With no `env` it is the user's own index. */
export async function stage(git: Git, files: TreeFile[], env?: IndexEnv): Promise<void> {
  if (files.length === 0) return;
  const input = files.map(({ mode, oid, path }) => `${mode} ${oid}\t${path}\0`).join("");
  // simple-git waits 50 ms after a command that prints nothing, hence --verbose.
  await git.run(["update-index", "--verbose", "-z", "--index-info"], { input, env });
}

export async function withSpareIndex<T>(work: (env: IndexEnv) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "afk-index-"));
  try {
    return await work({ GIT_INDEX_FILE: join(folder, "index") });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
