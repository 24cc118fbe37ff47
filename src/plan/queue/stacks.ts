// PRDs that build on each other.
import type { Reason, Todo } from "../../generated/schemas.ts";
import { succeeded } from "../../history/state.ts";
import type { Entry } from "../../model/entry.ts";
import type { Prd } from "../../model/prd.ts";
import type { Backlog } from "./work.ts";

/** Whether a run with these steps builds slices, and does not only mend a PR. */
export const buildsSlices = (todo: Todo[]): boolean => todo.length === 0 || todo.includes("slices");

/** A later run that only mends the PR changes nothing about what was built. `ledger.sh` has the same rule. */
function buildSucceeded(runs: Entry[]): boolean {
  const build = runs.findLast(({ assignment }) => buildsSlices(assignment?.todo ?? []));
  return build !== undefined && succeeded(build);
}

export const waitsForAnswer = (prd: string, backlog: Backlog): boolean =>
  backlog.progress(prd)?.halts.some(({ slice, answer }) => slice && !answer) ?? false;

/** Whether a run has built the PRD, and its work is in an open PR to build on. */
export function isBuilt(prd: string, backlog: Backlog): boolean {
  const { runs = [], open, mergedInto } = backlog.progress(prd)?.history ?? {};
  return (open ? open.pull : mergedInto) !== undefined && buildSucceeded(runs) && !waitsForAnswer(prd, backlog);
}

/** Whether a run has built the PRD, and its work is in the default branch. */
export function isMerged(prd: string, backlog: Backlog): boolean {
  const history = backlog.progress(prd)?.history;
  return !!history && history.merged.size > 0 && !history.open && !history.turnedDown && buildSucceeded(history.runs);
}

/** The PRD's booking on one of afk's own workers, where that builds slices and has yet to end. */
export const comingRun = (prd: string, entries: Entry[]): Entry | undefined =>
  entries.find(({ id, phase, reconciled, assignment }) => {
    const isAhead = !reconciled && (phase === "scheduled" || phase === "working");
    return id === prd && isAhead && assignment && buildsSlices(assignment.todo);
  });

/** The PRDs from this one round to itself, where its blockers lead back to it. */
function cycleFrom(start: Prd, backlog: Backlog): string[] | undefined {
  const paths = new Map([[start.id, [start.id]]]);
  for (const [id, path] of paths) {
    const prd = backlog.progress(id)?.prd;
    for (const base of prd ? backlog.basesOf(prd) : []) {
      if (base === start.id) return [...path, base];
      if (!paths.has(base)) paths.set(base, [...path, base]);
    }
  }
  return undefined;
}

const blocked = (message: string, fix: string): Reason => ({ code: "blocked", message, fix });

/** Why the PRD's own blockers keep it out. `canStackOn` is undefined for a worker that cannot stack. */
export function blockedReason(prd: Prd, backlog: Backlog, canStackOn?: (base: string) => boolean): Reason | undefined {
  if (prd.blockers.length === 0) return undefined;
  const bases = backlog.basesOf(prd);
  const others = prd.blockers.flatMap((blocker) => (blocker.kind === "other" ? `"${blocker.text}"` : []));
  const cycle = cycleFrom(prd, backlog);
  if (cycle)
    return blocked(`Its blockers form a cycle: ${cycle.join(" → ")}`, `Remove one of them, such as in ${prd.where}`);
  const [base, another] = bases;
  if (others.length === 0 && (base === undefined || (another === undefined && canStackOn?.(base)))) return undefined;
  const names = [...bases.map((id) => `PRD ${id}`), ...others].join(" and ");
  const limit = canStackOn && another !== undefined ? ", and it can be stacked on only one" : "";
  return blocked(`It is blocked by ${names}${limit}`, `Finish that first, or remove the blocker from ${prd.where}`);
}
