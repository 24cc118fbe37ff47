// The results of `afk check` that still hold.
import type { Entry } from "../model/entry.ts";
import type { JointCheck, PullAt } from "../model/joint-check.ts";
import type { Pull } from "../model/pull.ts";

/** `runs` are those that worked on the PR, oldest first. */
export const heldCheck = (runs: Entry[], pull: Pull | undefined): JointCheck | undefined =>
  runs.findLast(({ jointCheck }) => jointCheck && jointCheck.head === pull?.sha)?.jointCheck;

/** A run that has judged the PR since has the last word. */
export function judgedAlone(runs: Entry[], pull: Pull | undefined): JointCheck["alone"] {
  const alone = heldCheck(runs, pull)?.alone;
  return alone && !runs.some(({ doubts, endedAt = 0 }) => doubts && endedAt > alone.at) ? alone : undefined;
}

/** What still holds of a PR's last joint check. The lists name PRDs. */
export interface Together {
  clashes: string[];
  passesWith?: string[];
  /** A PR that it clashes with has been merged. */
  isOvertaken: boolean;
}

/** A clash stands while both PRs are as they were. That they pass together also needs the same `baseTip`. */
export async function togetherOf(
  check: JointCheck | undefined,
  baseTip: string | undefined,
  pullNumbered: (number: number) => Promise<Pull | undefined>,
): Promise<Together> {
  async function withState({ prd, number, head }: PullAt) {
    const pull = await pullNumbered(number);
    return { prd, state: pull?.sha === head ? pull.state : "closed" };
  }
  const [rivals, fellows] = await Promise.all([
    Promise.all(check?.clashes.map(withState) ?? []),
    check?.passesWith && check.base === baseTip ? Promise.all(check.passesWith.map(withState)) : undefined,
  ]);
  return {
    clashes: rivals.filter(({ state }) => state !== "closed").map(({ prd }) => prd),
    passesWith: fellows?.every(({ state }) => state === "open") ? fellows.map(({ prd }) => prd) : undefined,
    isOvertaken: rivals.some(({ state }) => state === "merged"),
  };
}

/** Whether the runs or `afk check` have seen the PR's newest commit pass by itself. */
export function isCheckedAlone(runs: Entry[], pull: Pull): boolean {
  return judgedAlone(runs, pull)?.passes ?? runs.some(({ checked }) => checked && pull.sha.startsWith(checked));
}
