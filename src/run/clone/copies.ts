// The files of `copy`: those of the user's checkout that git does not track, and that a run needs all the same.

import { copyFileSync, existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { AfkError } from "../../core/diagnostics.ts";
import { quoted } from "../../core/text.ts";
import { decodeLeniently } from "../../git/files.ts";
import { literal, records } from "../../git/git.ts";
import type { Repo } from "../../git/repo.ts";
import { removeWithin } from "../remove.ts";
import { noteFile } from "../secrets/values.ts";
import type { Clone } from "./clone.ts";

const MOST_FILES = 1000;
/** A larger file is data, whose every value would pass for a secret. */
const LARGEST_SETTINGS = 64 * 1024;

/** The files in these paths that git does not track. It refuses a path that is not there. */
export async function filesToCopy({ root, git }: Pick<Repo, "root" | "git">, paths: string[] = []): Promise<string[]> {
  if (paths.length === 0) return [];
  const missing = paths.find((path) => !existsSync(join(root, path)));
  if (missing)
    throw new AfkError({
      summary: `afk.yaml has ${quoted(missing)} in \`copy\`, and your checkout has no such file`,
      fix: "Put it there, or take it out of `copy`.",
    });
  const listed = records(await git.run(["ls-files", "--others", "-z", "--", ...paths.map(literal)]));
  if (listed.length > MOST_FILES)
    throw new AfkError({
      summary: `\`copy\` in afk.yaml comes to more than ${MOST_FILES} files`,
      fix: "List only the files that the check needs, and have `install` make the rest.",
    });
  return listed.filter((path) => statSync(join(root, path), { throwIfNoEntry: false })?.isFile());
}

/** Copies them into the clone. What it returns does so again, since an agent or a command may change them. */
export async function copyIn(clone: Clone, repo: Repo, paths: string[] | undefined): Promise<() => void> {
  const wanted = await filesToCopy(repo, paths);
  if (wanted.length === 0) return () => {};
  // The branch may have begun to track one.
  const tracked = records(await clone.git.run(["ls-files", "-z", "--full-name", "--", ...wanted.map(literal)]));
  const files = wanted.filter((path) => !tracked.includes(path));
  for (const path of files) {
    const source = join(repo.root, path);
    if (statSync(source).size <= LARGEST_SETTINGS) noteFile(path, decodeLeniently(readFileSync(source)));
    clone.installed.add(path);
    // git names a folder in the place of its files where it ignores the whole of it.
    for (let folder = dirname(path); folder !== "."; folder = dirname(folder)) clone.installed.add(`${folder}/`);
  }

  function copy(): void {
    for (const path of files) {
      removeWithin(clone.root, path);
      mkdirSync(dirname(join(clone.root, path)), { recursive: true });
      copyFileSync(join(repo.root, path), join(clone.root, path));
    }
  }
  copy();
  return copy;
}
