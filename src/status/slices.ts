import { heldSlices } from "../history/branch-slices.ts";
import type { Entry } from "../model/entry.ts";
import { idKey, isOwnSlice } from "../model/prd.ts";
import type { RunFacts } from "./facts.ts";

/** The run, after the earlier ones that worked on its branch or PR. */
export const runsOnBranch = ({ entry, earlier, pull, branch }: RunFacts): Entry[] => [
  ...earlier.filter(({ pr, assignment }) => (pull && pr === pull.url) || (branch && assignment?.branch === branch)),
  entry,
];

/** The slices that a run's branch or PR holds, earlier runs on it included, and those that it lacks. */
export function slicesOf(facts: RunFacts) {
  const { prd, pull, built = [], dropped = [], state } = facts;
  const runs = runsOnBranch(facts);
  const issues = prd?.slices.filter(({ id }) => prd.issue !== undefined && pull?.closes.includes(Number(id))) ?? [];
  const closed = heldSlices(runs, { built: [...built, ...issues.map(({ id }) => id)], dropped });
  const recorded = [...(runs.findLast(({ phase }) => phase === "ended")?.left ?? []), ...dropped];

  // A success that names no slice says nothing about which it has done.
  const isSilent = state === "done" && (closed.size === 0 || (prd && isOwnSlice(prd))) && recorded.length === 0;
  const open = prd ? prd.slices.filter((slice) => slice.open).map(({ id }) => id) : recorded;
  return { closed: [...closed.values()], left: isSilent ? [] : open.filter((id) => !closed.has(idKey(id))) };
}
