// Trees and indexes, in batches.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Outage } from "../core/diagnostics.ts";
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

export const writeBlob = (git: Git, text: string): Promise<string> =>
  git.run(["hash-object", "-w", "--no-filters", "--stdin"], { input: text });

/** Mode `000000` removes the file. With no `env` it is the user's own index. */
export async function stage(git: Git, files: TreeFile[], env?: IndexEnv): Promise<void> {
  if (files.length === 0) return;
  const input = files.map(({ mode, oid, path }) => `${mode} ${oid}\t${path}\0`).join("");
  await git.run(["update-index", "-z", "--index-info"], { input, env });
}

function makeTempFolder(): string {
  try {
    return mkdtempSync(join(tmpdir(), "afk-index-"));
  } catch (error) {
    throw new Outage({
      summary: `The temp folder ${tmpdir()} cannot be written (${(error as NodeJS.ErrnoException).code})`,
      fix: "Create it, or point TMPDIR at a folder that you can write to.",
    }).causedBy(error);
  }
}

export async function withSpareIndex<T>(work: (env: IndexEnv) => Promise<T>): Promise<T> {
  const folder = makeTempFolder();
  try {
    return await work({ GIT_INDEX_FILE: join(folder, "index") });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
