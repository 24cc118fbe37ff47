// PRDs that build on each other.
import type { Diagnostic, QueuedPrd, Reason } from "../../generated/schemas.ts";
import type { Entry } from "../../model/entry.ts";
import type { Prd } from "../../model/prd.ts";
import { succeeded } from "./halts.ts";
import type { Backlog } from "./work.ts";

/** Whether a run has built the PRD, and its PR is open to build on. */
export function isBuilt(prd: string, backlog: Backlog): boolean {
  const line = backlog.progress(prd)?.trail.line;
  return line?.pull !== undefined && line.runs.some(succeeded);
}

/** The PRD's booking on one of afk's own workers, where that has yet to end. */
export const comingRun = (prd: string, entries: Entry[]): Entry | undefined =>
  entries.find(
    ({ id, phase, reconciled, assignment }) =>
      id === prd && assignment && !reconciled && (phase === "scheduled" || phase === "working"),
  );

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

interface Timing {
  queue: Map<string, QueuedPrd>;
  backlog: Backlog;
  /** When the PRD's run comes, once the plan is applied: a slot, or Infinity for overflow. */
  turnOf(prd: string): number | undefined;
}

/** Why a listed PRD would come to its slot before there is a branch to build on. */
export function orderProblem(prd: string, { queue, backlog, turnOf }: Timing): Diagnostic | undefined {
  const [base] = queue.get(prd)?.after ?? [];
  if (base === undefined || isBuilt(base, backlog) || (turnOf(base) ?? Infinity) < (turnOf(prd) ?? 0)) return undefined;
  return {
    summary: `PRD ${prd} builds on ${base}, which would not run before it`,
    fix: `List ${base} above it, or take ${prd} out.`,
  };
}

/** The same PRDs, each after the one that it builds on. A base that has to run first is added. */
export function inStackOrder(ids: string[], baseOf: (prd: string) => string | undefined): string[] {
  const ordered = new Set<string>();
  for (const id of ids) {
    const chain = new Set([id]);
    for (const each of chain) chain.add(baseOf(each) ?? each);
    for (const each of [...chain].reverse()) ordered.add(each);
  }
  return [...ordered];
}
