// A person has unlocked what an earlier run left out. The patch that they could read is committed as it is.
import { readFileSync } from "node:fs";
import { cutToBytes } from "../../core/text.ts";
import type { Clone } from "../clone/clone.ts";
import { commitTree, treeOf } from "../clone/commits.ts";
import { resetTo } from "../clone/tree.ts";
import type { Step } from "../context.ts";
import { type LockedPatch, nowUnlocked, patchesToApply } from "../left-out.ts";
import { SIZES } from "../prompts/fill.ts";
import { advance, staysRed } from "./head.ts";

/** Applies it to the index, unless a person has done so. With `--3way`, git would write to the user's checkout. */
async function apply({ git }: Clone, { file, paths }: LockedPatch): Promise<boolean> {
  const patterns = paths.map((path) => path.replace(/[\\*?[]/g, "\\$&")).flatMap((path) => [path, `${path}/*`]);
  const command = ["apply", "--cached", "--verbose", ...patterns.map((pattern) => `--include=${pattern}`)];
  return (
    (await git.attempt([...command, "--reverse", "--check", file])).ok || (await git.attempt([...command, file])).ok
  );
}

/** What no patch brings in is still a doubt, which then goes to the agent with the other findings. */
export const unlocked: Step = {
  isDue: (run) => !run.doneAt.unlocked && !staysRed(run) && nowUnlocked(run).length > 0,
  async run(run) {
    const { clone, head, progress, log } = run;
    const unapplied: string[] = [];
    await resetTo(clone, head);
    for (const patch of patchesToApply(run))
      if (!(await apply(clone, patch))) unapplied.push(readFileSync(patch.file, "utf8"));
    const tree = await clone.git.run(["write-tree"]);
    if (tree !== (await treeOf(clone, head))) {
      const message = { type: "chore", title: "add the edits that were locked", prd: progress.work.prd.id } as const;
      await advance(run, await commitTree(run, tree, [head], message));
      log.step(`added the edits that were locked, in ${run.head.slice(0, 7)}`);
    }
    if (unapplied.length > 0)
      progress.unapplied ??= { at: run.head, patches: cutToBytes(unapplied.join("\n"), SIZES.checks) };
    run.doneAt.unlocked = run.head;
    run.save();
  },
};
