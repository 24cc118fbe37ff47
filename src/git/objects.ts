// Trees and indexes, in batches.

import { join } from "node:path";
import { withTempFolder } from "../core/folders.ts";
import { type Git, literal, records } from "./git.ts";

export interface TreeFile {
  path: string;
  mode: string;
  oid: string;
}

export type IndexEnv = { GIT_INDEX_FILE: string };

export const LINK = "120000";
export const SUBMODULE = "160000";

/** With `deep` off, it lists what is directly in the folders that end in a slash. */
export async function listTree(git: Git, commit: string, paths: string[], deep = true): Promise<TreeFile[]> {
  const listing = await git.run(["ls-tree", ...(deep ? ["-r"] : []), "-z", commit, "--", ...paths.map(literal)]);
  return records(listing).map((record) => {
    const tab = record.indexOf("\t");
    return {
      path: record.slice(tab + 1),
      mode: record.slice(0, 6),
      oid: record.slice(record.indexOf(" ", 7) + 1, tab),
    };
  });
}

/** The paths of all its files. */
export const filesOf = async (git: Git, tree: string): Promise<string[]> =>
  records(await git.run(["ls-tree", "-r", "-z", "--name-only", "--full-tree", tree]));

/** The files that differ between two commits or trees: all, or those at or under `places`. */
export async function changedPaths(git: Git, from: string, to: string, places: string[] = []): Promise<string[]> {
  const flags = ["-r", "-z", "--name-only", "--no-renames"];
  return from === to ? [] : records(await git.run(["diff-tree", ...flags, from, to, "--", ...places.map(literal)]));
}

export const writeBlob = (git: Git, text: string): Promise<string> =>
  git.run(["hash-object", "-w", "--no-filters", "--stdin"], { input: text });

/** Mode `000000` removes the file. With no `env` it is the user's own index. */
export async function stage(git: Git, files: TreeFile[], env?: IndexEnv): Promise<void> {
  if (files.length === 0) return;
  const input = files.map(({ mode, oid, path }) => `${mode} ${oid}\t${path}\0`).join("");
  await git.run(["update-index", "-z", "--index-info"], { input, env });
}

export const withSpareIndex = <T>(work: (env: IndexEnv) => Promise<T>): Promise<T> =>
  withTempFolder("index", (folder) => work({ GIT_INDEX_FILE: join(folder, "index") }));
