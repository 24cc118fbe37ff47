// The clean check of the branch as it would be merged.
import { cleanCheck } from "../check/clean.ts";
import { treeOf } from "../clone/commits.ts";
import type { Run } from "../context.ts";
import { noteFlake } from "../doubts.ts";
import { judging } from "../judgement.ts";
import { mayMerge, mergeCleanly } from "./merges.ts";

export async function cleanFailureOf(run: Run, tree: string, label: string, isTrusted = false) {
  const { failure, flake } = await cleanCheck(run, tree, (step) => run.log.step(`${label}: ${step}`));
  noteFlake(run, flake, isTrusted);
  return failure;
}

export const cleanCheckStep = judging(
  "clean",
  (_judgement, { request }) => request.settings.check !== null,
  async (run, { to: merged }) => {
    const { clone, base, head } = run;
    const failure = await cleanFailureOf(run, merged, "clean check");
    if (!failure) return {};
    // Where the base has not moved, these are the same files, and the result is known.
    if (await cleanFailureOf(run, await treeOf(clone, head), "clean check of the branch alone")) return { failure };
    const baseTree = await treeOf(clone, base.tip);
    if (await cleanFailureOf(run, baseTree, `clean check of ${base.branch} alone`, base.tip === base.trusted))
      return { failure, failsOnBase: true };
    // Each side passes alone, so the agent needs both in its clone to see the failure.
    if (mayMerge(run)) await mergeCleanly(run);
    return { failure };
  },
);
