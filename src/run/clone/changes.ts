// Takes in what an agent has left in the clone. None of it is trusted.
import { lstatSync, readlinkSync, type Stats } from "node:fs";
import { dirname, isAbsolute, join, normalize } from "node:path";
import { literal, records } from "../../git/git.ts";
import { removeWithin } from "../remove.ts";
import { newSecrets } from "../secrets/scan.ts";
import { withoutSecrets } from "../secrets.ts";
import type { Clone } from "./clone.ts";
import { isLitter, isLocked, isUnlocked } from "./locked.ts";
import { type Difference, differences, isIndexed } from "./tree.ts";

const MB = 1024 * 1024;
const LIMITS = { file: 50 * MB, total: 200 * MB, files: 10_000 };

const MOST_FOLDERS = 100;

const USE_NO_SECRET = "Read a real secret from the environment, and have a test put a made-up one together from parts";

export interface LockedEdits {
  paths: string[];
  /** The earlier tree with these edits alone, for a patch. It lacks any that could not be committed either. */
  tree: string;
}

export interface Allowed {
  /** The paths that a person has unlocked. */
  unlock?: string[];
  /** The tip of the base branch. A secret that it has already is no find. */
  base?: string;
  /** From the turn before, where that began at the same tree. */
  locked?: LockedEdits;
}

export interface Changes {
  /** The earlier tree, with all that is accepted. */
  tree: string;
  /** What cannot be committed, a sentence each. These files stay in the folder, for the agent to deal with. */
  refused: string[];
  /** Edits to locked paths and to the tracker, which were taken back. */
  undone: string[];
  /** The edits to locked paths, of this turn and the earlier ones. */
  locked?: LockedEdits;
  /** Files that git ignores. They were removed, so that the check sees no more than the commit will hold. */
  removed: string[];
  /** The same, with the files of each removed folder in its place. */
  ignored?: string[];
}

/** Undefined where it is gone, or lies behind a link. */
function lookAt(root: string, path: string): Stats | undefined {
  const parent = dirname(path);
  if (parent !== "." && !lookAt(root, parent)?.isDirectory()) return undefined;
  return lstatSync(join(root, path), { throwIfNoEntry: false });
}

function leadsOut(root: string, path: string): boolean {
  const target = readlinkSync(join(root, path));
  const reached = normalize(join(dirname(path), target));
  // A `..` after a name could climb out through another link.
  return isAbsolute(target) || /^\.(?:\.|git)(?:\/|$)/i.test(reached) || /[^./][^/]*\/\.\.(?:\/|$)/.test(target);
}

function objection(root: string, path: string, stats: Stats | undefined): string | undefined {
  if (path.endsWith("/")) return "is a git repository of its own";
  if (path.includes("\uFFFD") && !stats) return "has a name that is not UTF-8";
  if (stats?.isSymbolicLink()) return leadsOut(root, path) ? "is a link that leads out of the repo" : undefined;
  return stats?.isFile() && stats.size > LIMITS.file ? `is over ${LIMITS.file / MB} MB` : undefined;
}

/** Returns git's report, with a line such as `add 'a.txt'` for each path that it took. */
async function updateIndex({ git }: Clone, flags: string[], paths: string[]): Promise<string> {
  if (paths.length === 0) return "";
  return git.run(["update-index", "--verbose", ...flags, "-z", "--stdin"], { input: `${paths.join("\0")}\0` });
}

/** Puts into the index those that can be committed, and says what is wrong with the others. */
async function accept(clone: Clone, found: Difference[], from: string, { unlock = [], base }: Allowed) {
  if (found.length > LIMITS.files) return [`More than ${LIMITS.files} files have changed.`];
  const [refused, present, gone]: [string[], string[], string[]] = [[], [], []];
  let total = 0;
  for (const { path } of found) {
    const stats = lookAt(clone.root, path);
    const why = objection(clone.root, path, stats);
    if (why) refused.push(`${path} ${why}.`);
    else if (stats?.isFile() || stats?.isSymbolicLink()) {
      present.push(path);
      total += stats.size;
    } else gone.push(path);
  }
  if (total > LIMITS.total) return [`The changed files come to more than ${LIMITS.total / MB} MB.`];
  const scanned = present.filter((path) => !isUnlocked(path, unlock));
  const secrets = await newSecrets(clone, scanned, base ? [from, base] : [from]);
  const clean = present.filter((path) => !secrets.has(path));
  await updateIndex(clone, ["--force-remove"], gone);
  const report = await updateIndex(clone, ["--add", "--replace"], clean);
  // git skips a path such as `.GIT/a` or `git~1/a`, and does not fail.
  for (const path of clean)
    if (!report.includes(`add '${path}'`)) refused.push(`${path} has a name that git does not allow.`);
  return [...[...secrets].map(([path, why]) => `${withoutSecrets(path)} ${why}. ${USE_NO_SECRET}.`), ...refused];
}

/** Leaves the index at `from`. */
async function keepLocked(clone: Clone, edits: Difference[], from: string, allowed: Allowed): Promise<LockedEdits> {
  const { git } = clone;
  const { paths = [], tree: earlier = from } = allowed.locked ?? {};
  await git.run(["read-tree", "--reset", earlier]);
  await accept(clone, edits, from, allowed);
  const tree = await git.run(["write-tree"]);
  await git.run(["read-tree", "--reset", from]);
  return { paths: [...new Set([...paths, ...edits.map(({ path }) => path)])], tree };
}

async function filesIn({ git }: Clone, untracked: string[]): Promise<string[]> {
  const folders = untracked.filter((path) => path.endsWith("/")).slice(0, MOST_FOLDERS);
  const listing = ["ls-files", "-z", "--others", "--full-name", "--", ...folders.map(literal)];
  return [
    ...untracked.filter((path) => !path.endsWith("/")),
    ...(folders.length > 0 ? records(await git.run(listing)) : []),
  ];
}

type Fate = "wanted" | "ignored" | "locked" | "tracker" | "litter";

/** What git ignores in a locked folder could never have been committed, so it counts as litter. */
function fateOf({ path, kind }: Difference, isTrackers: (path: string) => boolean, unlock: string[]): Fate {
  if (isLitter(path) && kind !== "changed") return "litter";
  if (isTrackers(path) && !isUnlocked(path, unlock)) return "tracker";
  if (isLocked(path, unlock)) return kind === "ignored" ? "litter" : "locked";
  return kind === "ignored" ? "ignored" : "wanted";
}

/** Puts the agent's work since the tree `from` into the index. */
export async function takeChanges(
  clone: Clone,
  from: string,
  isTrackers: (path: string) => boolean,
  allowed: Allowed = {},
): Promise<Changes> {
  // The index holds an earlier turn's work, or whatever an agent with no sandbox has staged.
  if (!(await isIndexed(clone, from))) await clone.git.run(["read-tree", "--reset", from]);
  const found = (await differences(clone)).map((each) => ({
    ...each,
    fate: fateOf(each, isTrackers, allowed.unlock ?? []),
  }));
  const those = (...fates: Fate[]) => found.filter(({ fate }) => fates.includes(fate));
  const locked = those("locked").length > 0 ? await keepLocked(clone, those("locked"), from, allowed) : allowed.locked;
  const removed = those("ignored").map(({ path }) => path);
  const ignored = await filesIn(clone, removed);
  for (const { path, kind, fate } of found) if (fate !== "wanted" && kind !== "changed") removeWithin(clone.root, path);

  const refused = await accept(clone, those("wanted"), from, allowed);
  const undone = those("locked", "tracker");
  const edited = undone.filter(({ kind }) => kind === "changed").map(({ path }) => `${path}\0`);
  if (edited.length > 0)
    await clone.git.run(["checkout-index", "--force", "-u", "-z", "--stdin"], { input: edited.join("") });
  return {
    tree: await clone.git.run(["write-tree"]),
    refused,
    undone: undone.map(({ path }) => path),
    locked,
    removed,
    ignored,
  };
}

/** Takes in files that afk itself has edited, moved or merged, and returns the tree. */
export async function takeOwnEdits(clone: Clone, paths: string[]): Promise<string> {
  await updateIndex(clone, ["--add", "--remove", "--replace"], paths);
  return clone.git.run(["write-tree"]);
}

export const writePatch = ({ git }: Clone, from: string, to: string, file: string): Promise<string> =>
  git.run(["diff-tree", "--patch", "--binary", `--output=${file}`, from, to]);
