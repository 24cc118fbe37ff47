// What the repo holds and the working tree does not show as its own: submodules, and what a sparse checkout leaves out.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { AfkError } from "../core/diagnostics.ts";
import { shellWord } from "../core/text.ts";
import type { UsersClone } from "./clone.ts";
import { type Git, literal, records } from "./git.ts";
import { SUBMODULE } from "./objects.ts";
import { isSparse } from "./sparse.ts";

export interface Unseen {
  /** Throws for a file or folder that is in a submodule, or that is not all there. */
  refuse(path: string): void;
}

export const inSubmodule = (folder: string): AfkError =>
  new AfkError({
    summary: `${folder} is a submodule, or a git repository of its own`,
    detail:
      "Its files are not part of this repo's commits, so no worker gets them and no claim can be committed there.",
    fix: "Keep the tracker in an ordinary folder of this repo.",
  });

const leftOut = (path: string): AfkError =>
  new AfkError({
    summary: `This sparse checkout does not hold all of ${path}`,
    detail: "What afk cannot see would look finished.",
    fix: "Set `claims: ledger`, which reads the tracker from origin, or check it out:",
    command: `git sparse-checkout add ${shellWord(path)}`,
  });

/** `a`, `a/b` and `a/b/c` for `a/b/c`. */
export const stepsTo = (path: string): string[] =>
  path.split("/").map((_, index, names) => names.slice(0, index + 1).join("/"));

/** Undefined, at no cost, for a repo that has neither. */
export async function findUnseen({ git, root, gitDir }: UsersClone): Promise<Unseen | undefined> {
  if (!existsSync(join(root, ".gitmodules")) && !isSparse(gitDir)) return undefined;
  const submodules = new Set<string>();
  const incomplete = new Set<string>();
  for (const record of records(await git.run(["ls-files", "-z", "-t", "--stage"]))) {
    const path = record.slice(record.indexOf("\t") + 1);
    if (record.startsWith(SUBMODULE, 2)) submodules.add(path);
    else if (record.startsWith("S") && !existsSync(join(root, path)))
      for (const step of stepsTo(path)) incomplete.add(step);
  }
  return {
    refuse(path) {
      const submodule = stepsTo(path).find((step) => submodules.has(step));
      if (submodule) throw inSubmodule(submodule);
      if (incomplete.has(path)) throw leftOut(path);
    },
  };
}

/** A submodule that is not checked out is an empty folder, and `.gitmodules` need not name it. */
export async function refuseEmptySubmodules(git: Git, emptyFolders: string[]): Promise<void> {
  if (emptyFolders.length === 0) return;
  const listed = records(await git.run(["ls-files", "-z", "--stage", "--", ...emptyFolders.map(literal)]));
  const submodule = listed.find((record) => record.startsWith(SUBMODULE));
  if (submodule) throw inSubmodule(submodule.slice(submodule.indexOf("\t") + 1));
}
