// What has become of the branches and PRs of earlier runs.
import pLimit from "p-limit";
import type { Branches } from "../git/conflicts.ts";
import type { Entry } from "../model/entry.ts";
import { findByName } from "../model/names.ts";
import type { Pull, Pulls } from "../model/pull.ts";
import type { Delivered, Existing, PullState } from "../plan/existing.ts";
import { pullNumber } from "../plan/morning/names.ts";
import { pullOfRun, startedRuns } from "../plan/queue/trail.ts";
import type { Sources } from "./observe.ts";

const AT_ONCE = 6;

/** The PRs of these runs that are no longer open. Each number or branch is asked about once. */
async function settledPulls(runs: Entry[], open: Pull[], pulls: Pulls): Promise<Pull[]> {
  const keys = runs.flatMap((run) =>
    pullOfRun(run, open) ? [] : (pullNumber(run.pr) ?? run.assignment?.branch ?? []),
  );
  const found = await pLimit(AT_ONCE).map(new Set(keys), async (key) =>
    typeof key === "number" ? ((await pulls.get(key)) ?? []) : pulls.onBranch(key),
  );
  return found.flat();
}

async function stateOf(
  pull: Pull,
  pulls: Pulls,
  branches: Branches,
  withOutput: boolean,
  isStacked: boolean,
): Promise<PullState> {
  const [conflict, { failed }, reviews, ofBase] = await Promise.all([
    branches.conflict(pull.branch, pull.base),
    pulls.checks(pull),
    pulls.reviews(pull),
    isStacked ? pulls.onBranch(pull.base) : [],
  ]);
  return {
    // A base that has been merged takes nothing further to the default branch.
    conflicts: ofBase[0]?.state === "merged" || (conflict ?? (await pulls.mergeable(pull)) === false),
    failedChecks:
      withOutput && failed.length > 0 ? await pulls.failedChecks(pull) : failed.map((name) => ({ name, output: "" })),
    reviews,
  };
}

/** `only` names the PRDs that may get a prompt, for which the output of red checks is worth fetching. */
export async function readDelivered(
  sources: Sources,
  existing: Pick<Existing, "entries" | "past" | "prds">,
  open: Pull[],
  only: string[] | undefined,
): Promise<Delivered> {
  const started = startedRuns(existing);
  const live = existing.prds.filter(({ id, role }) => started.has(id) && role !== "closed");
  const runs = live.flatMap(({ id, slices }) => {
    const own = started.get(id) ?? [];
    // With every slice closed in the tracker, only a PR that is still open can matter.
    return slices.some((slice) => slice.open) ? own : own.filter((run) => pullOfRun(run, open));
  });
  if (!sources.own || runs.length === 0) return { pulls: open, states: new Map(), branches: new Map() };

  const api = await sources.pulls();
  const pulls = [...open, ...(await settledPulls(runs, open, api))];
  const traced = runs
    .map((run) => ({ run, pull: pullOfRun(run, pulls) }))
    .filter(({ pull }) => (pull?.state ?? "open") === "open");
  const names = new Set(traced.flatMap(({ run, pull }) => pull?.branch ?? run.assignment?.branch ?? []));
  const inPlay = new Map(traced.flatMap(({ run, pull }) => (pull ? [[pull, run] as const] : [])));
  if (names.size === 0) return { pulls, states: new Map(), branches: new Map() };

  const origin = await sources.branches([...names, ...[...inPlay.keys()].map(({ base }) => base)]);
  const wanted = new Set(only?.map((name) => findByName(name, live)?.id));
  const limit = pLimit(AT_ONCE);
  const [states, branches] = await Promise.all([
    limit.map(inPlay, async ([pull, { id, assignment }]) => {
      return [pull.number, await stateOf(pull, api, origin, wanted.has(id), assignment?.after !== undefined)] as const;
    }),
    limit.map(names, async (name) => {
      const prd = traced.find(({ run, pull }) => (pull?.branch ?? run.assignment?.branch) === name)?.run.id;
      // A stacked branch also holds the commits of its base, whose slices have the same numbers.
      const commits = await origin.commits(name);
      const own = commits.filter(({ trailers }) => trailers.some(([key, value]) => key === "Afk-Prd" && value === prd));
      const slices = own.flatMap(({ trailers }) =>
        trailers.flatMap(([key, value]) => (key === "Afk-Slice" ? value : [])),
      );
      return commits.length > 0 ? [[name, slices] as const] : [];
    }),
  ]);
  return { pulls, states: new Map(states), branches: new Map(branches.flat()) };
}
