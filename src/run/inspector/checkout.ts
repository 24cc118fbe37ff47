// The checkout that an inspector reads. It is thrown away afterwards, with whatever the inspector wrote.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, normalize } from "node:path";
import { shellWord } from "../../core/text.ts";
import type { LocalSettings } from "../../generated/schemas.ts";
import { literal } from "../../git/git.ts";
import { changeBetween, pathsOf } from "../change/change.ts";
import { isAgentGuide, isPackageList } from "../change/kinds.ts";
import { scriptsOf } from "../change/scripts.ts";
import type { SortedChange } from "../change/sorted.ts";
import { freshCheckout } from "../check/clean.ts";
import type { Clone } from "../clone/clone.ts";
import { revert } from "../clone/tree.ts";
import type { Run } from "../context.ts";
import { removeWithin } from "../remove.ts";

const FOLDER = ".afk-inspection";
/** In the checkout, for an inspector whose prompt was cut. */
export const WHOLE = { request: `${FOLDER}/request.md`, diff: `${FOLDER}/change.diff` };
const DIFF_BYTES = 200 * 1024;
const MOST_LEFT_OUT = 500;

export interface DiffStart {
  text: string;
  /** The size of the whole diff, where `text` is only a part of it. */
  cutFrom?: number;
}

/** The builder could have changed the inspector's own script, or the guides that it is told to follow. */
async function useTrustedCopies(run: Run, clone: Clone, tree: string, inspector: LocalSettings["agent"]) {
  const { trusted } = run.base;
  const argv = Array.isArray(inspector) ? inspector : [];
  const scripts = argv.length > 0 ? await scriptsOf(clone, trusted, argv.map(shellWord).join(" ")) : [];
  const own = new Set([...argv.map((word) => normalize(word.replace(/^--?[\w-]+=/, ""))), ...scripts]);
  const changed = pathsOf((await changeBetween(clone, trusted, tree)).files);
  await revert(
    clone,
    trusted,
    changed.filter((path) => own.has(path) || isAgentGuide(path)),
  );
}

/** A diff that must be cut has its shortest files first, or one large fixture would crowd out all the code after it. */
function startOf(diff: Buffer): DiffStart {
  if (diff.length <= DIFF_BYTES) return { text: diff.toString() };
  const files: Buffer[] = [];
  for (let start = 0; start < diff.length; ) {
    const end = diff.indexOf("\ndiff --git ", start) + 1 || diff.length;
    files.push(diff.subarray(start, end));
    start = end;
  }
  files.sort((a, b) => a.length - b.length);
  return { text: Buffer.concat(files, DIFF_BYTES).toString(), cutFrom: diff.length };
}

/** Lock files would crowd out the code, and the tracker's files say only that the slices are done. */
async function writeDiff({ git, root }: Clone, { from, to, files, work }: SortedChange): Promise<DiffStart> {
  const kept = new Set(work.filter(({ path }) => !isPackageList(path)));
  const leftOut = pathsOf(files.filter((file) => !kept.has(file))).slice(0, MOST_LEFT_OUT);
  const paths = leftOut.map((path) => literal(path).replace(")", ",exclude,top)"));
  // A .gitattributes of the branch could otherwise have any file shown as binary.
  mkdirSync(join(root, ".git/info"), { recursive: true });
  writeFileSync(join(root, ".git/info/attributes"), "* !diff\n");
  const path = join(root, WHOLE.diff);
  await git.run(["diff-tree", "-r", "--patch", "--find-renames", `--output=${path}`, from, to, "--", ":/", ...paths]);
  return startOf(readFileSync(path));
}

/** `request` is the whole text of the PRD and its slices. */
export async function inspectorsCheckout(
  run: Run,
  change: SortedChange,
  inspector: LocalSettings["agent"],
  request: string,
): Promise<{ clone: Clone; diff: DiffStart }> {
  const clone = await freshCheckout(run, "inspection", change.to);
  await useTrustedCopies(run, clone, change.to, inspector);
  removeWithin(clone.root, FOLDER);
  mkdirSync(join(clone.root, FOLDER));
  writeFileSync(join(clone.root, WHOLE.request), request);
  return { clone, diff: await writeDiff(clone, change) };
}
