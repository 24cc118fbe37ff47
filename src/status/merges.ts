// The order in which the open PRs can be merged.

import type { ShownRun } from "../generated/schemas.ts";
import { runsOf } from "../history/runs.ts";
import type { RunFacts } from "./facts.ts";

type RunWithPull = RunFacts & { pull: NonNullable<RunFacts["pull"]> };
type MergeAfter = NonNullable<RunFacts["after"]>;

/** The PR that the run's own is stacked on, with its PRD. */
export function beneathOf(facts: RunFacts): NonNullable<ShownRun["pr"]>["beneath"] {
  const { beneath } = facts;
  const prd = beneath && runsOf(facts).findLast(({ assignment }) => assignment?.after)?.assignment?.after;
  return beneath && prd ? { prd, number: beneath.number, state: beneath.state } : undefined;
}

interface MergePlan {
  order: string[];
  /** By PRD, the PR that has to go in before its own. */
  after: Map<string, MergeAfter>;
}

/**
 * A stacked PR follows its base. Of two that conflict or clash, the one with fewer rivals goes first, then the older.
 * The later of two that clash is not in the order, since GitHub would merge it and the base would break.
 * `isReady` says whether a PR waits for nothing else. One that is not ready holds up only what is stacked on it.
 */
export function planMerges(runs: RunFacts[], isReady: (run: RunFacts) => boolean): MergePlan {
  const open = runs.filter((run): run is RunWithPull => run.pull?.state === "open");
  const baseOf = ({ pull }: RunWithPull) =>
    open.find((other) => other.pull !== pull && other.pull.branch === pull.base);
  const behind = ({ entry, pull }: RunWithPull, why: MergeAfter["why"]): MergeAfter => ({
    prd: entry.id,
    number: pull.number,
    why,
  });
  const after = new Map<string, MergeAfter>();
  for (const run of open) {
    const base = baseOf(run);
    const [beneath, { entry }] = [beneathOf(run), run];
    if (base) after.set(entry.id, behind(base, "stack"));
    else if (beneath?.state === "open") after.set(entry.id, { prd: beneath.prd, number: beneath.number, why: "stack" });
  }

  const rivals = ({ conflicts = [], together }: RunWithPull) => new Set([...conflicts, ...(together?.clashes ?? [])]);
  const waiting = open
    .filter((run) => isReady(run) && (baseOf(run) || !after.has(run.entry.id)))
    .sort((a, b) => rivals(a).size - rivals(b).size || a.pull.number - b.pull.number);
  const placed: RunWithPull[] = [];
  const rivalOf = (run: RunWithPull) => placed.find(({ entry }) => rivals(run).has(entry.id));
  const order: RunWithPull[] = [];
  for (;;) {
    const free = waiting.filter((run) => !placed.includes(run) && placed.concat(run).includes(baseOf(run) ?? run));
    const next = free.find((run) => !rivalOf(run)) ?? free[0];
    if (!next) return { order: order.map(({ entry }) => entry.id), after };
    const rival = rivalOf(next);
    const why = next.conflicts?.includes(rival?.entry.id ?? "") ? "conflict" : "clash";
    if (rival && !after.has(next.entry.id)) after.set(next.entry.id, behind(rival, why));
    placed.push(next);
    const clashes = order.some(
      ({ entry }) => next.together?.clashes.includes(entry.id) && !next.conflicts?.includes(entry.id),
    );
    if (!clashes && order.concat(next).includes(baseOf(next) ?? next)) order.push(next);
  }
}
