// Fetches origin, and sets out what is to be judged: the branch as it would be merged into the tip of its base.
import { runsIn } from "../../ledger/ledger.ts";
import { slicesLeft } from "../assessment.ts";
import { baseOf } from "../base.ts";
import { sortChange } from "../change/sorted.ts";
import { contains, fetchBranches } from "../clone/branches.ts";
import { mergedTree } from "../clone/merge.ts";
import type { Run, Step } from "../context.ts";
import { editedSinceDoubts } from "../left-out.ts";
import { followOrigin } from "./follow.ts";
import { staysRed } from "./head.ts";
import { mayMerge, squashedCommits, takeInBase } from "./merges.ts";

/** A follow-up that changed nothing leaves an earlier run's judgement standing, and so any doubt that was accepted. */
async function keepEarlierJudgement(run: Run): Promise<boolean> {
  const { ports, progress, head, base } = run;
  const { prd, todo, pull } = progress.work;
  if (progress.head || todo.includes("doubts") || pull?.base !== base.branch) return false;
  const earlier = runsIn(await ports.ledger.read()).findLast(({ id, doubts }) => id === prd.id && doubts);
  if (earlier?.checked !== head || earlier.left.length !== slicesLeft(run, run.built).length) return false;
  progress.judgedEarlier = { checked: head, checkedOn: earlier.checkedOn, inspected: earlier.inspected };
  return true;
}

async function setOutJudgement(run: Run): Promise<void> {
  const { clone, progress, head, base } = run;
  const tree = await mergedTree(clone, base.tip, head);
  // Once the PR beneath has been squashed into the base, only a merge keeps its work out of this PR.
  const needsMerge = !tree || ((await squashedCommits(run)).length > 0 && !(await contains(clone, head, base.tip)));
  if (needsMerge && mayMerge(run)) return takeInBase(run);

  run.change = tree ? await sortChange(run, base.tip, tree) : undefined;
  const known = progress.judgement?.tree === tree ? progress.judgement : undefined;
  progress.judgement = { ...known, head, base: base.tip, tree, isEmpty: run.change?.work.length === 0 };
  progress.judgement.editedSinceDoubts = await editedSinceDoubts(run);
  run.doneAt.catchUp = head;
}

export const catchUp: Step = {
  isDue: (run) => run.head !== run.base.tip && run.doneAt.catchUp !== run.head && !staysRed(run),
  async run(run) {
    const { clone, head } = run;
    const branches = await run.retry(() => fetchBranches(clone));
    await followOrigin(run, branches.tips.get(run.branch), true);
    run.base = await run.retry(() => baseOf(run, branches));
    if (run.head !== head) return;
    if ((await contains(clone, run.base.tip, head)) || (await keepEarlierJudgement(run))) run.doneAt.catchUp = head;
    else await setOutJudgement(run);
    run.save();
  },
};
