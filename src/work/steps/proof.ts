// A test that passes without the change proves nothing about it.
import { stage } from "../../git/objects.ts";
import { resetTo, restore } from "../clone/tree.ts";
import type { Run } from "../context.ts";
import { changeOf, isTest } from "../pull/evidence.ts";
import { checkHead } from "./head.ts";

const LABEL = "the new tests without the change";

/** Runs the check once more, with the PR's tests on the code from before the PR. A stop here spoils nothing. */
export async function prove(run: Run): Promise<void> {
  const { clone, progress, head, signal } = run;
  if (progress.checked !== head || progress.proof?.commit === head || signal.aborted) return;
  const { from, files } = await changeOf(run);
  const tests = files.filter(({ path, status }) => status !== "D" && isTest(path));
  if (!from || tests.length === 0) return;

  try {
    // A run that goes on after a kill has not installed anything yet.
    await checkHead(run);
    await clone.git.run(["read-tree", "--reset", from]);
    await stage(clone.git, tests);
    const tree = await clone.git.run(["write-tree"]);
    await clone.git.run(["read-tree", "--reset", head]);
    await restore(clone, tree);
    const failure = await (await run.bench()).check(LABEL);
    const ran = failure?.of === "check" && !failure.timedOut;
    progress.proof = { commit: head, tests: failure ? (ran ? "fail" : "unfinished") : "pass" };
    run.save();
    run.log.step(`${LABEL}: ${progress.proof.tests}`);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await resetTo(clone, head);
  }
}
