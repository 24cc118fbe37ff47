// A test that passes without the change proves nothing about it, so the new tests are run on the old code.
import { lineCounts, pathsOf, placeOf } from "../change/change.ts";
import { isProse } from "../change/kinds.ts";
import type { SortedChange } from "../change/sorted.ts";
import { checkVariant } from "../check/clean.ts";
import { symptomOf } from "../check/symptoms.ts";
import type { Clone } from "../clone/clone.ts";
import { revert } from "../clone/tree.ts";
import type { Run } from "../context.ts";
import { hasPassed, judging } from "../judgement.ts";

const MOST_PLACES = 10;

const RESULTS = {
  fail: "the new tests fail without the change, as they should",
  static: "without the change, the new tests have a lint or type error",
  pass: "the new tests also pass without the change, so they prove nothing about it",
  unfinished: "the new tests could not be tried without the change",
};

async function tryOldCode(run: Run, { from, to, code, work }: SortedChange): Promise<keyof typeof RESULTS> {
  const undone = pathsOf([...code, ...work.filter(({ path }) => isProse(path))]);
  const variant = { edit: (clone: Clone) => revert(clone, from, undone), rechecks: false };
  const say = (step: string) => run.log.note(`proof: ${step}`);
  let { failure } = await checkVariant(run, to, variant, say);
  // What `install` built from the new code may be what the tests pass on.
  if (!failure && run.request.settings.install)
    ({ failure } = await checkVariant(run, to, { ...variant, reinstalls: true }, say));
  if (!failure) return "pass";
  if (failure.of === "install" || failure.timedOut) return "unfinished";
  return symptomOf(failure.output) === "static" ? "static" : "fail";
}

export const proof = judging("proof", hasPassed, async (run, change) => {
  const { clone, log } = run;
  const lines = change.tests.length > 0 ? await lineCounts(clone, change) : undefined;
  const isMoved = ({ path, was }: { path: string; was: string }) =>
    lines?.get(path)?.added === lines?.get(was)?.removed;
  const added = change.tests.filter((file) => lines?.get(file.path)?.added && !(file.status === "R" && isMoved(file)));
  if (added.length === 0) return { tests: "none" };
  if (change.code.length === 0) return { tests: "no-code" };

  log.step("proof: trying the new tests without the change");
  const tests = await tryOldCode(run, change);
  log.step(`proof: ${RESULTS[tests]}`);
  const named = tests === "pass" ? added.slice(0, MOST_PLACES) : [];
  return { tests, places: await Promise.all(named.map((file) => placeOf(clone, change, file))) };
});
