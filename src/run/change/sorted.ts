// Sorts a change's files into tests, what defines the check, and the code under test.
import { dirname } from "node:path";
import { readEnds } from "../../git/blobs.ts";
import type { Run } from "../context.ts";
import { trackerPaths } from "../steps/tracker-files.ts";
import { type ChangedFile, changeBetween, type TreeChange } from "./change.ts";
import { isManifest, isPackageList, isProse, isRepoSettings, isTest, isToolSettings } from "./kinds.ts";
import { withOldCheck } from "./manifests.ts";
import { scriptsOf } from "./scripts.ts";

const MOST_READ = { files: 200, bytes: 256 * 1024 };

export interface SortedChange extends TreeChange {
  /** All but the tracker's files. */
  work: ChangedFile[];
  /** Added, changed or removed. */
  tests: ChangedFile[];
  /** The scripts that the check goes through, and the test tools' settings. */
  definitions: ChangedFile[];
  /** Those whose scripts or test settings differ, each with the text that has the base's. */
  manifests: (ChangedFile & { old: string })[];
  /** What a new test should fail without. */
  code: ChangedFile[];
}

/** Of the first few hundred files, the text before and after the change. */
export async function textsOf({ clone }: Run, { from, to }: TreeChange, files: ChangedFile[]) {
  const read = files.slice(0, MOST_READ.files);
  const names = read.flatMap(({ path, was }) => [`${from}:${was}`, `${to}:${path}`]);
  const texts = (await readEnds(clone.git, names, MOST_READ.bytes)).map((blob) => blob?.bytes.toString() ?? "");
  return read.map((file, index) => ({ file, before: texts[2 * index] ?? "", after: texts[2 * index + 1] ?? "" }));
}

async function definitionsIn(run: Run, { from }: TreeChange, files: ChangedFile[]): Promise<ChangedFile[]> {
  const { clone, request } = run;
  if (files.length === 0) return [];
  const added = files.flatMap(({ path, status }) => (status === "A" ? path : []));
  const scripts = new Set(await scriptsOf(clone, from, request.settings.check ?? "", added));
  const found = files.filter(({ path, was }) => [path, was].some((name) => scripts.has(name) || isToolSettings(name)));
  // The settings of a new package in a folder of its own have no say over the old tests.
  const isInOldFolder = async ({ path, status }: ChangedFile) =>
    status !== "A" || dirname(path) === "." || (await clone.git.attempt(["rev-parse", `${from}:${dirname(path)}`])).ok;
  const kept = await Promise.all(found.map(isInOldFolder));
  return found.filter((_file, index) => kept[index]);
}

export async function sortChange(run: Run, from: string, to: string): Promise<SortedChange> {
  const change = await changeBetween(run.clone, from, to);
  const isTrackers = trackerPaths(run);
  const work = change.files.filter(({ path, was }) => !isTrackers(path) || !isTrackers(was));
  const definitions = await definitionsIn(run, change, work);
  const rest = work.filter((file) => !definitions.includes(file));
  const tests = rest.filter(({ path, was }) => isTest(path) || isTest(was));
  const edited = rest.filter(({ path, status }) => status === "M" && isManifest(path) && !isTest(path));
  const manifests = (await textsOf(run, change, edited)).flatMap(({ file, before, after }) => {
    const old = withOldCheck(file.path, before, after);
    return old === after ? [] : { ...file, old };
  });
  const isCode = (path: string) => ![isManifest, isPackageList, isProse, isRepoSettings].some((is) => is(path));
  const code = rest.filter((file) => !tests.includes(file) && isCode(file.path));
  return { ...change, work, tests, definitions, manifests, code };
}
