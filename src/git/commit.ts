// A commit of afk's edits alone, made beside whatever the user has staged or edited.
import { copyFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { AfkError } from "../core/diagnostics.ts";
import { fold, shellWord } from "../core/text.ts";
import { readBlobs } from "./blobs.ts";
import type { FileEdit } from "./checkout-port.ts";
import type { UsersClone } from "./clone.ts";
import { commitFailure, conventional, IN_ENGLISH } from "./commit-words.ts";
import { decodeExactly } from "./files.ts";
import { type Git, records } from "./git.ts";
import { awaitUnlocked } from "./git-locks.ts";
import { forgetEdits, writeNoted } from "./half-done.ts";
import { listTree, stage, type TreeFile, withSpareIndex, writeBlob } from "./objects.ts";
import { readStatus, type Status } from "./status.ts";

type Edits = Map<string, (text: string) => string>;

const UNDER_WAY = {
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
};

/** A commit in the middle of one of these would become part of it. */
export function refuseUnlessCommittable(gitDir: string, branch: string | undefined, baseBranch: string): void {
  const operation = Object.entries(UNDER_WAY).find(([file]) => existsSync(join(gitDir, file)))?.[1];
  if (operation)
    throw new AfkError({
      summary: `A ${operation} is under way`,
      fix: "Finish or abort it first:",
      command: "git status",
    });
  if (branch === baseBranch) return;
  throw new AfkError({
    summary: branch ? `HEAD is on ${branch}, not on ${baseBranch}` : `HEAD is detached, not on ${baseBranch}`,
    detail: "Workers start from that branch, so PRDs are read and claimed there.",
    fix: "Switch to it:",
    command: `git switch ${shellWord(baseBranch)}`,
  });
}

/** One edit for each real file. */
function byFile({ tree }: UsersClone, edits: FileEdit[]): Edits {
  const merged: Edits = new Map();
  for (const { path, edit } of edits) {
    const real = tree.resolve(path);
    const earlier = merged.get(real);
    merged.set(real, earlier ? (text) => edit(earlier(text)) : edit);
  }
  return merged;
}

/** The new blobs of those files that the edits change. */
async function editBlobs(git: Git, files: TreeFile[], edits: Edits): Promise<TreeFile[]> {
  const blobs = await readBlobs(git, files, ({ oid }) => oid);
  const edited = files.map(async (file, index) => {
    const before = decodeExactly(file.path, blobs[index] ?? Buffer.alloc(0));
    const after = edits.get(file.path)?.(before) ?? before;
    return after === before ? [] : [{ ...file, oid: await writeBlob(git, after) }];
  });
  return (await Promise.all(edited)).flat();
}

/** Returns what the commit changed, which a hook may have added to. */
async function commitFiles({ git, gitDir }: UsersClone, files: TreeFile[], subject: string): Promise<TreeFile[]> {
  if (files.length === 0) return [];
  await withSpareIndex(async (env) => {
    // A copy keeps the cached file times and the marks of a sparse checkout.
    if (existsSync(join(gitDir, "index"))) copyFileSync(join(gitDir, "index"), env.GIT_INDEX_FILE);
    await git.run(["read-tree", "--reset", "HEAD"], { env });
    await stage(git, files, env);
    const message = conventional(subject);
    const made = await git.attempt(["commit", "--file=-"], { env: { ...env, ...IN_ENGLISH }, input: message });
    if (made.ok) return;
    throw commitFailure(made, {
      summary: `git refused the commit "${message.split("\n", 1)[0]}"`,
      detail: "A commit hook is the usual cause.",
      fix: "Let the hook pass it. Or set `claims: ledger` in afk.yaml or the selection file, so that afk commits nothing to your branch.",
    });
  });
  const changes = records(await git.run(["diff-tree", "-r", "-z", "--no-renames", "--no-commit-id", "HEAD"]));
  return changes.flatMap((path, at) => {
    const [, mode = "", , oid = ""] = changes[at - 1]?.split(" ") ?? [];
    return at % 2 === 1 ? { path, mode, oid } : [];
  });
}

/** Adds to `undos` as it goes, so that a failure halfway can be taken back too. */
async function editWorkingTree(clone: UsersClone, status: Status, edits: Edits, undos: (() => void)[]): Promise<void> {
  const { tree } = clone;
  for (const [path, edit] of edits) {
    const before = tree.read(path);
    await writeNoted(clone, status, path, edit);
    const after = tree.read(path);
    // A hook that refuses has often reformatted the file. Words that someone wrote while it ran stay.
    if (before !== undefined && before !== after)
      undos.push(() => fold(tree.read(path) ?? "") === fold(after ?? "") && tree.write(path, before));
  }
}

async function stageWhenFree({ git, gitDir }: UsersClone, files: TreeFile[]): Promise<void> {
  if (files.length > 0) await awaitUnlocked([join(gitDir, "index")]);
  await stage(git, files);
}

export async function commitEdits(
  clone: UsersClone,
  list: FileEdit[],
  subject: string,
  baseBranch: string,
): Promise<void> {
  if (list.length === 0) return;
  const { git, gitDir } = clone;
  const edits = byFile(clone, list);
  await awaitUnlocked([join(gitDir, "index")]);
  const [status, inHead] = await Promise.all([readStatus(git), listTree(git, "HEAD", [...edits.keys()])]);
  refuseUnlessCommittable(gitDir, status.branch, baseBranch);

  const staged = status.dirty.filter((file) => file.index?.oid !== file.head?.oid);
  const stagedAndEdited = staged.flatMap((file) => (edits.has(file.path) && file.index) || []);
  const [forHead, forIndex] = await Promise.all([
    editBlobs(git, inHead, edits),
    editBlobs(git, stagedAndEdited, edits),
  ]);

  const unstaged = (files: TreeFile[]) => files.filter(({ path }) => !staged.some((file) => file.path === path));
  const ahead = [...unstaged(forHead), ...forIndex];
  const undos: (() => void)[] = [];
  let committed: TreeFile[];
  let isStaged = false;
  try {
    // The working tree goes first, because hooks look at it. The index is next, so that it never lags behind a commit.
    await editWorkingTree(clone, status, edits, undos);
    await stageWhenFree(clone, ahead);
    isStaged = true;
    committed = await commitFiles(clone, forHead, subject);
  } catch (error) {
    const before = [...unstaged(inHead), ...stagedAndEdited].filter(({ path }) =>
      ahead.some((file) => file.path === path),
    );
    if (isStaged) await stageWhenFree(clone, before);
    for (const undo of undos) undo();
    throw error;
  }
  const byHooks = unstaged(committed).filter(
    ({ path, oid }) => !ahead.some((file) => file.path === path && file.oid === oid),
  );
  await stageWhenFree(clone, byHooks);
  forgetEdits(gitDir, [...edits.keys()]);
}
