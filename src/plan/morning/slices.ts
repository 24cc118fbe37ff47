import { idKey, isOwnSlice } from "../../model/prd.ts";
import type { RunFacts } from "./facts.ts";

/** The slices that a run's branch or PR holds, earlier runs on it included, and those that it lacks. */
export function slicesOf({ entry, earlier, prd, pull, branch, built = [], state }: RunFacts) {
  const sharing = earlier.filter(
    ({ pr, assignment }) => (pull && pr === pull.url) || (branch && assignment?.branch === branch),
  );
  const runs = [...sharing, entry];
  const issues = prd?.slices.filter(({ id }) => prd.issue !== undefined && pull?.closes.includes(Number(id))) ?? [];
  const named = [...runs.flatMap(({ closed }) => closed), ...built, ...issues.map(({ id }) => id)];
  const closed = new Map(named.map((id) => [idKey(id), id]));
  const recorded = runs.findLast(({ phase }) => phase === "ended")?.left ?? [];

  // A success that names no slice says nothing about which it has done.
  const isSilent = state === "done" && (closed.size === 0 || (prd && isOwnSlice(prd))) && recorded.length === 0;
  const open = prd ? prd.slices.filter((slice) => slice.open).map(({ id }) => id) : recorded;
  return { closed: [...closed.values()], left: isSilent ? [] : open.filter((id) => !closed.has(idKey(id))) };
}
