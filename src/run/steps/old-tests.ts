// Where the branch edits tests or what defines the check, the base's copies must pass on the new code too.
import { workingTree } from "../../git/files.ts";
import { type ChangedFile, lineCounts, pathsOf, placeOf } from "../change/change.ts";
import { maySilenceOthers } from "../change/kinds.ts";
import { type SortedChange, textsOf } from "../change/sorted.ts";
import { checkVariant } from "../check/clean.ts";
import type { Failure } from "../check/runner.ts";
import { symptomOf } from "../check/symptoms.ts";
import { takeOwnEdits } from "../clone/changes.ts";
import type { Clone } from "../clone/clone.ts";
import { revert } from "../clone/tree.ts";
import type { Run } from "../context.ts";
import { noteFlake } from "../doubts.ts";
import { hasPassed, judging } from "../judgement.ts";

const MOST_PLACES = 20;

async function checkWithout(run: Run, change: SortedChange, files: ChangedFile[]): Promise<Failure | undefined> {
  async function edit(clone: Clone): Promise<void> {
    await revert(clone, change.from, pathsOf(files));
    for (const { path, old } of change.manifests) workingTree(clone.root).write(path, old);
    await takeOwnEdits(clone, pathsOf(change.manifests));
  }
  const say = (step: string) => run.log.step(`old tests: ${step}`);
  const { failure, flake } = await checkVariant(run, change.to, { edit, rechecks: true }, say);
  noteFlake(run, flake);
  return failure;
}

/** The old tests cannot cover new code, so a threshold that they miss says nothing where tests were only added. */
async function missesOnlyCoverage(run: Run, change: SortedChange, { output }: Failure): Promise<boolean> {
  if (symptomOf(output) !== "coverage" || change.definitions.length + change.manifests.length > 0) return false;
  const lines = await lineCounts(run.clone, change);
  return pathsOf(change.tests).every((path) => lines.get(path)?.removed === 0);
}

export const oldTests = judging("oldTests", hasPassed, async (run, change) => {
  const isNew = ({ status }: ChangedFile) => status === "A";
  const texts = await textsOf(run, change, change.tests.filter(isNew));
  const silencing = texts.flatMap(({ file, after }) => (maySilenceOthers(after) ? file : []));
  const added = change.tests.filter((file) => isNew(file) && !silencing.includes(file));
  const edited = [...change.definitions, ...change.tests.filter((file) => !added.includes(file))];
  const named = [...change.manifests, ...edited].slice(0, MOST_PLACES);
  if (named.length === 0) return { places: [] };

  let failure = await checkWithout(run, change, edited);
  // A new test may need a helper or a setting that has just been taken back.
  if (failure && added.length > 0) failure = await checkWithout(run, change, [...edited, ...added]);
  if (failure && (await missesOnlyCoverage(run, change, failure))) failure = undefined;
  run.log.step(`old tests: they ${failure ? "fail" : "pass"} on the new code`);
  return { places: await Promise.all(named.map((file) => placeOf(run.clone, change, file))), failure };
});
