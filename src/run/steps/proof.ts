// A test that passes without the change proves nothing about it.
import { resetTo, revert } from "../clone/tree.ts";
import type { Run } from "../context.ts";
import { stopOf } from "../halt.ts";
import { changeOf, isLiveTest, isTest } from "../pull/evidence.ts";
import { checkHead } from "./head.ts";

const FINDINGS = {
  fail: "they fail without it, as they should",
  pass: "they also pass without it, so they prove nothing about it",
  unfinished: "they could not be tried",
};

/** Runs the check once more, with the PR's tests on the code from before the PR. Its failure spoils nothing. */
export async function prove(run: Run): Promise<void> {
  const { clone, progress, head, signal, log } = run;
  if (progress.checked !== head || progress.proof?.commit === head || signal.aborted) return;
  const { from, files } = await changeOf(run);
  if (!from || !files.some(isLiveTest)) return;
  const rest = files.flatMap(({ path, was }) => (isTest(path) ? [] : [...new Set([path, was])]));

  try {
    // A run that goes on after a kill has not installed anything yet.
    await checkHead(run);
    log.step("trying the new tests without the change");
    await revert(clone, from, rest);
    const failure = await (await run.bench()).check(log.note);
    const ran = failure?.of === "check" && !failure.timedOut;
    progress.proof = { commit: head, tests: failure ? (ran ? "fail" : "unfinished") : "pass" };
    run.save();
    log.step(FINDINGS[progress.proof.tests]);
  } catch (error) {
    log.step(`${FINDINGS.unfinished}. ${stopOf(error).reason}`);
  } finally {
    await resetTo(clone, head);
  }
}
