// Which branch a run works on, and which its PR targets.
import type { OriginTips } from "./clone/branches.ts";
import type { Clone } from "./clone/clone.ts";
import { builtSlices } from "./clone/commits.ts";
import type { Base, Context } from "./context.ts";
import { Halt } from "./halt.ts";

/** A stacked PRD targets the branch of the PRD that it comes after, or wherever that has been merged to. */
export async function baseOf({ ports, progress }: Context, { baseBranch, tips }: OriginTips): Promise<Base> {
  const { after, pull } = progress.work;
  let branch = after?.branch ?? pull?.base ?? baseBranch;
  const merged: string[] = [];
  while (after && branch !== baseBranch) {
    const [latest] = await ports.pulls.onBranch(branch);
    if (latest?.state !== "merged" || merged.includes(latest.sha)) break;
    merged.push(latest.sha);
    branch = latest.base;
  }
  const tip = tips.get(branch);
  if (tip) return { branch, tip, merged, trusted: tips.get(baseBranch) ?? tip };
  throw new Halt({ cause: "error", reason: `The branch that it builds on, ${branch}, is not on origin.` });
}

/**
 * A follow-up has its branch. A build takes a name that is free, or one that holds afk's own slices of this PRD which
 * nobody has turned down. So the work behind a closed PR, or somebody else's, is neither revived nor overwritten.
 */
export async function chooseBranch(context: Context, clone: Clone, { tips }: OriginTips, base: Base): Promise<string> {
  const { kind, branch, prd } = context.progress.work;
  if (kind === "follow-up") return branch;
  for (let number = 1; ; number++) {
    const name = number === 1 ? branch : `${branch}-${number}`;
    const tip = tips.get(name);
    if (!tip) return name;
    const [latest] = await context.ports.pulls.onBranch(name);
    if ((latest?.state ?? "open") === "open" && (await builtSlices(clone, prd.id, tip, base.tip)).length > 0)
      return name;
  }
}
