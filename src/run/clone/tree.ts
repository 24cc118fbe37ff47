// The files in a run's clone, and how they are put back.
import { appendFileSync, mkdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { literal, records } from "../../git/git.ts";
import { removeWithin } from "../remove.ts";
import type { Clone } from "./clone.ts";
import { isSettings } from "./locked.ts";
import { DEPENDENCIES } from "./packages.ts";

export interface Difference {
  /** A folder ends in a slash. Among new files, that is a repository of its own. */
  path: string;
  kind: "changed" | "new" | "ignored";
}

const NEVER_COMMITTED = ["node_modules/", "__pycache__/", ".DS_Store"];

/** How the files differ from the index. It never looks inside a submodule, where git would heed an agent's settings. */
export async function differences(clone: Clone, untracked: "all" | "normal" = "all"): Promise<Difference[]> {
  const flags = ["--porcelain", "-z", "--no-renames", "--ignored=matching", "--ignore-submodules=all"];
  const rows = records(await clone.git.run(["status", ...flags, `--untracked-files=${untracked}`]));
  return rows.flatMap((row): Difference | [] => {
    const [state, path] = [row[1], row.slice(3)];
    if (state === " " || clone.installed.has(path)) return [];
    if (state === "!")
      return path.endsWith("/") && DEPENDENCIES.includes(basename(path)) ? [] : { path, kind: "ignored" };
    return { path, kind: state === "?" ? "new" : "changed" };
  });
}

/** Removes every file that is neither in the index nor installed. */
async function sweep(clone: Clone): Promise<void> {
  for (const { path, kind } of await differences(clone)) if (kind !== "changed") removeWithin(clone.root, path);
}

/** Removes what was installed too. */
export const removeUntracked = ({ git }: Clone): Promise<string> =>
  git.run(["clean", "--force", "--force", "-dx", ":/"]);

/** Makes the files those of this tree or commit. */
export async function restore(clone: Clone, tree: string): Promise<void> {
  await clone.git.run(["read-tree", "--reset", "-u", tree]);
  await sweep(clone);
}

/** One that does not fit changes nothing. It goes through the index, since `git apply` would write where it is started. */
export async function applyPatch(clone: Clone, file: string): Promise<void> {
  if ((await clone.git.attempt(["apply", "--cached", file])).ok)
    await restore(clone, await clone.git.run(["write-tree"]));
}

/** Makes these paths what they were in the commit, and removes those that it lacks. */
export async function revert({ git }: Clone, commit: string, paths: string[]): Promise<void> {
  const flags = ["--force", "--no-overlay", "--pathspec-from-file=-", "--pathspec-file-nul"];
  if (paths.length > 0) await git.run(["checkout", ...flags, commit], { input: paths.map(literal).join("\0") });
}

/** git replaces the index file whenever it changes anything in it. */
function indexStamp({ root }: Clone): string {
  const file = statSync(join(root, ".git/index"), { bigint: true, throwIfNoEntry: false });
  return `${file?.ino} ${file?.size} ${file?.ctimeNs}`;
}

/** Whether the index holds this tree. git is asked unless `resetTo` was the last to write the index. */
export async function isIndexed(clone: Clone, tree: string): Promise<boolean> {
  const { indexed, git } = clone;
  return tree === (indexed?.stamp === indexStamp(clone) ? indexed.tree : (await git.attempt(["write-tree"])).text);
}

/**
 * Moves the branch too, so that the agent's own `git diff` shows only its work.
 * `isSwept` says that the caller has just seen no file that would have to be removed.
 */
export async function resetTo(clone: Clone, commit: string, isSwept = false): Promise<void> {
  await clone.git.run(["reset", "--hard", commit]);
  if (!isSwept) await sweep(clone);
  const tree = clone.ownCommits.get(commit)?.tree;
  clone.indexed = tree ? { tree, stamp: indexStamp(clone) } : undefined;
}

const asPattern = (path: string): string => `/${path.replace(/[\\*?[ ]/g, "\\$&").replace(/[\r\n]/g, "?")}`;

/**
 * Takes what a command has just made as installed, and undoes its edits to tracked files. `normal` takes a new folder
 * as a whole. `all` takes only the files in it, since an agent may yet have to put its work there.
 */
export async function keepAsInstalled(clone: Clone, untracked: "all" | "normal"): Promise<void> {
  const exclude = (patterns: string[]) => {
    mkdirSync(join(clone.root, ".git/info"), { recursive: true });
    appendFileSync(join(clone.root, ".git/info/exclude"), `\n${patterns.join("\n")}\n`);
  };
  exclude(NEVER_COMMITTED);
  const found = await differences(clone, untracked);
  for (const { path } of found.filter(({ kind }) => kind !== "changed")) {
    if (isSettings(path)) removeWithin(clone.root, path);
    else clone.installed.add(path);
  }
  exclude(
    found.filter(({ path, kind }) => kind === "new" && clone.installed.has(path)).map(({ path }) => asPattern(path)),
  );
  if (found.some(({ kind }) => kind === "changed")) await clone.git.run(["checkout-index", "--all", "--force", "-u"]);
}
