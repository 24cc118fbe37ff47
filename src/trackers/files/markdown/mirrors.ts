// A slice may mirror a GitHub issue. A person's PR then closes the issue, and often leaves the file as it was.

import { groupBy } from "../../../core/group.ts";
import { isOwnSlice } from "../../../model/prd.ts";
import type { ReadOptions } from "../../tracker.ts";
import type { PrdFolder } from "./folder.ts";

/** The files of the ready slices that a merged PR has closed. An issue that several files name stands for none of them. */
export async function mergedMirrors(folders: PrdFolder[], { own, closedByMerges }: ReadOptions): Promise<Set<string>> {
  if (!own || !closedByMerges) return new Set();
  const mirrors = folders.flatMap(({ prd }) => prd.slices.filter(({ ready, issue }) => ready && issue));
  if (mirrors.length === 0) return new Set();
  const files = folders.flatMap(({ prd }): { issue?: number }[] =>
    isOwnSlice(prd) ? prd.slices : [prd, ...prd.slices],
  );
  const naming = groupBy(files, ({ issue }) => issue);
  const closed = await closedByMerges();
  const merged = mirrors.filter(({ issue = 0 }) => closed.has(issue) && naming.get(issue)?.length === 1);
  return new Set(merged.map(({ where }) => where));
}
