// Takes in what an agent has left in the clone. None of it is trusted.
import { lstatSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { dirname, isAbsolute, join, normalize } from "node:path";
import { removeWithin } from "../remove.ts";
import { secretVariables } from "../secrets.ts";
import type { Clone } from "./clone.ts";
import { type Difference, differences, SETTINGS } from "./tree.ts";

const MB = 1024 * 1024;
const LIMITS = { file: 50 * MB, total: 200 * MB, files: 10_000 };

export interface Changes {
  /** The earlier tree, with all that is accepted. */
  tree: string;
  /** What cannot be committed, a sentence each. These files stay in the folder, for the agent to deal with. */
  refused: string[];
  /** Edits to settings and to the tracker, which were taken back. */
  undone: string[];
  /** Files that git ignores. They were removed, so that the check sees no more than the commit will hold. */
  removed: string[];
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

async function secretIn({ root, git }: Clone, path: string, from: string): Promise<string | undefined> {
  const bytes = readFileSync(join(root, path));
  for (const { name, value } of secretVariables().filter((secret) => bytes.includes(secret.value))) {
    const wasThere = await git.attempt(["grep", "--quiet", "--fixed-strings", "-f", "-", from], { input: value });
    if (!wasThere.ok) return name;
  }
  return undefined;
}

async function objection(clone: Clone, path: string, stats: Stats | undefined, from: string) {
  if (path.endsWith("/")) return "is a git repository of its own";
  if (path.includes("\uFFFD") && !stats) return "has a name that is not UTF-8";
  if (stats?.isSymbolicLink()) return leadsOut(clone.root, path) ? "is a link that leads out of the repo" : undefined;
  if (!stats?.isFile()) return undefined;
  if (stats.size > LIMITS.file) return `is over ${LIMITS.file / MB} MB`;
  const secret = await secretIn(clone, path, from);
  return secret && `holds the secret ${secret}`;
}

async function updateIndex({ git }: Clone, flags: string[], paths: string[]): Promise<void> {
  if (paths.length > 0)
    await git.run(["update-index", "--verbose", ...flags, "-z", "--stdin"], { input: `${paths.join("\0")}\0` });
}

async function accept(clone: Clone, found: Difference[], from: string): Promise<string[]> {
  if (found.length > LIMITS.files) return [`More than ${LIMITS.files} files have changed.`];
  const [refused, present, gone]: [string[], string[], string[]] = [[], [], []];
  let total = 0;
  for (const { path } of found) {
    const stats = lookAt(clone.root, path);
    const why = await objection(clone, path, stats, from);
    if (why) refused.push(`${path} ${why}.`);
    else if (stats?.isFile() || stats?.isSymbolicLink()) {
      present.push(path);
      total += stats.size;
    } else gone.push(path);
  }
  if (total > LIMITS.total) return [`The changed files come to more than ${LIMITS.total / MB} MB.`];
  await updateIndex(clone, ["--force-remove"], gone);
  await updateIndex(clone, ["--add", "--replace"], present);
  return refused;
}

/** Puts the agent's work since the tree `from` into the index. */
export async function takeChanges(clone: Clone, from: string, isTrackers: (path: string) => boolean): Promise<Changes> {
  // The index holds an earlier turn's work, or whatever an agent with no sandbox has staged. Asking is the faster way.
  if ((await clone.git.attempt(["write-tree"])).text !== from) await clone.git.run(["read-tree", "--reset", from]);
  const found = await differences(clone);
  const isBarred = ({ path }: Difference) => SETTINGS.test(path) || isTrackers(path);
  const barred = found.filter(isBarred);
  const ignored = found.filter((each) => each.kind === "ignored" && !isBarred(each));
  for (const { path, kind } of [...barred, ...ignored]) if (kind !== "changed") removeWithin(clone.root, path);

  const wanted = found.filter((each) => each.kind !== "ignored" && !isBarred(each));
  const refused = await accept(clone, wanted, from);
  const edited = barred.filter(({ kind }) => kind === "changed").map(({ path }) => `${path}\0`);
  if (edited.length > 0)
    await clone.git.run(["checkout-index", "--force", "-u", "-z", "--stdin"], { input: edited.join("") });
  return {
    tree: await clone.git.run(["write-tree"]),
    refused,
    undone: barred.map(({ path }) => path),
    removed: ignored.map(({ path }) => path),
  };
}

/** Takes in files that afk itself has edited, moved or merged, and returns the tree. */
export async function takeOwnEdits(clone: Clone, paths: string[]): Promise<string> {
  await updateIndex(clone, ["--add", "--remove", "--replace"], paths);
  return clone.git.run(["write-tree"]);
}

export const writePatch = ({ git }: Clone, from: string, to: string, file: string): Promise<string> =>
  git.run(["diff-tree", "--patch", "--binary", `--output=${file}`, from, to]);
