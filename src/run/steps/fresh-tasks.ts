// A slice is read from origin, but ticked in the branch's copy of its file, which may be older.
import { changedPaths } from "../../git/objects.ts";
import type { Slice } from "../../model/prd.ts";
import { baseOf } from "../base.ts";
import { contains, fetchBranches } from "../clone/branches.ts";
import { commitTree } from "../clone/commits.ts";
import { revert } from "../clone/tree.ts";
import type { Run } from "../context.ts";
import { advance } from "./head.ts";
import { mayMerge, takeInBase } from "./merges.ts";
import { openBoxes } from "./tracker-files.ts";

const lacksBoxesOf = (run: Run, slice: Slice): boolean =>
  (openBoxes(run, [slice])?.byAgent.length ?? 0) < (slice.boxes?.todo.length ?? 0);

/**
 * A stacked branch may be older than the spec's files, even after a merge of the PR beneath it. Those files alone are
 * copied from the trusted code, since a merge of it would put other people's work in this PR.
 */
async function copyPlan(run: Run): Promise<void> {
  const { clone, head, base, progress } = run;
  const { id, where } = progress.work.prd;
  const differs = async (commit: string) => (await changedPaths(clone.git, commit, head, [where])).length > 0;
  // Where the branch has changed the folder itself, a copy would undo that.
  if ((await differs(base.tip)) || !(await differs(base.trusted))) return;
  await revert(clone, base.trusted, [where]);
  const message = { type: "chore", title: "take in the plan", prd: id } as const;
  await advance(run, await commitTree(run, await clone.git.run(["write-tree"]), [head], message));
  run.save();
}

/** Where the branch lacks a box of the slice, as after a person has reworded it, brings in the newer file. */
export async function takeInTasks(run: Run, slice: Slice): Promise<void> {
  if (!lacksBoxesOf(run, slice)) return;
  run.base = await run.retry(async () => baseOf(run, await fetchBranches(run.clone)));
  if (mayMerge(run) && !(await contains(run.clone, run.head, run.base.tip))) await takeInBase(run);
  if (lacksBoxesOf(run, slice)) await copyPlan(run);
}
