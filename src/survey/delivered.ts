// What has become of the branches and PRs of earlier runs.
import pLimit from "p-limit";
import type { Branches } from "../git/branches.ts";
import type { Entry } from "../model/entry.ts";
import { findByName } from "../model/names.ts";
import { sameId } from "../model/prd.ts";
import type { Pull, Pulls } from "../model/pull.ts";
import type { Claims, Delivered, Existing, PullState } from "../plan/existing.ts";
import { pullNumber } from "../plan/morning/names.ts";
import { branchesOf, formerParents, pullOfRun, startedRuns } from "../plan/queue/trail.ts";
import type { Sources } from "./observe.ts";

const AT_ONCE = 6;

/** The PRs of these runs that are no longer open. Each number or branch is asked about once. */
async function settledPulls(runs: Entry[], open: Pull[], api: Pulls): Promise<Pull[]> {
  const keys = runs.flatMap((run) =>
    pullOfRun(run, open) ? [] : (pullNumber(run.pr) ?? run.assignment?.branch ?? []),
  );
  const found = await pLimit(AT_ONCE).map(new Set(keys), async (key) =>
    typeof key === "number" ? ((await api.get(key)) ?? []) : api.onBranch(key),
  );
  return found.flat();
}

/** Adds the PRs that these are stacked on, down to the default branch. `ofRuns` are the branches that runs made. */
async function withPullsBeneath(known: Pull[], ofRuns: Set<string>, api: Pulls): Promise<Pull[]> {
  const pulls = new Map(known.map((pull) => [pull.number, pull]));
  const unasked = new Set(ofRuns);
  for (const { base, state } of pulls.values()) {
    if (state === "closed" || !unasked.delete(base)) continue;
    for (const pull of await api.onBranch(base)) if (!pulls.has(pull.number)) pulls.set(pull.number, pull);
  }
  return [...pulls.values()];
}

async function stateOf(pull: Pull, api: Pulls, origin: Branches, withOutput: boolean): Promise<PullState> {
  const [conflict, { failed }, reviews] = await Promise.all([
    origin.conflict(pull.branch, pull.base),
    api.checks(pull),
    api.reviews(pull),
  ]);
  return {
    conflicts: conflict ?? (await api.mergeable(pull)) === false,
    failedChecks:
      withOutput && failed.length > 0 ? await api.failedChecks(pull) : failed.map((name) => ({ name, output: "" })),
    reviews,
  };
}

/** The PRD's slices that the branch's commits name. Undefined where it has no commit. */
async function slicesOn(branch: string, prd: string, origin: Branches): Promise<string[] | undefined> {
  const commits = await origin.commits(branch);
  // A stacked branch also holds the commits of its base, whose slices have the same numbers.
  const slices = commits
    .filter(({ trailers }) => trailers.some(([key, value]) => key === "Afk-Prd" && sameId(value, prd)))
    .flatMap(({ trailers }) => trailers.flatMap(([key, value]) => (key === "Afk-Slice" ? value : [])));
  return commits.length > 0 ? slices : undefined;
}

type Known = Pick<Existing, "entries" | "past" | "prds">;

/** The runs whose PR or branch can change what the queue says of an open PRD. */
function runsThatMatter({ prds }: Known, started: Map<string, Entry[]>, open: Pull[], claims: Claims): Entry[] {
  const parents = formerParents(started, claims);
  return prds.flatMap(({ id, role, slices }) => {
    const runs = (role !== "closed" && started.get(started.has(id) ? id : (parents.get(id) ?? ""))) || [];
    // With every slice closed in the tracker, only a PR that is still open can matter.
    return slices.some((slice) => slice.open) ? runs : runs.filter((run) => pullOfRun(run, open));
  });
}

/** `only` names the PRDs that may get a prompt, for which the output of red checks is worth fetching. */
export async function readDelivered(
  sources: Sources,
  existing: Known,
  open: Pull[],
  only: string[] | undefined,
): Promise<Delivered> {
  const started = startedRuns(existing);
  const runs = sources.own && started.size > 0 ? runsThatMatter(existing, started, open, sources.claims) : [];
  if (runs.length === 0) return { pulls: open, states: new Map(), branches: new Map() };

  const api = await sources.pulls();
  const pulls = await withPullsBeneath([...open, ...(await settledPulls(runs, open, api))], branchesOf(started), api);
  const [prdOfPull, prdOfBranch] = [new Map<Pull, string>(), new Map<string, string>()];
  for (const run of runs) {
    const pull = pullOfRun(run, pulls);
    const branch = pull?.branch ?? run.assignment?.branch;
    if (!branch || (pull && pull.state !== "open")) continue;
    prdOfBranch.set(branch, run.id);
    if (pull) prdOfPull.set(pull, run.id);
  }
  const delivered: Delivered = { pulls, states: new Map(), branches: new Map() };
  if (prdOfBranch.size === 0) return delivered;

  const origin = await sources.branches([...prdOfBranch.keys(), ...[...prdOfPull.keys()].map(({ base }) => base)]);
  const wanted = new Set(only?.map((name) => findByName(name, existing.prds)?.id));
  const limit = pLimit(AT_ONCE);
  await Promise.all([
    limit.map(prdOfPull, async ([pull, prd]) => {
      delivered.states.set(pull.number, await stateOf(pull, api, origin, wanted.has(prd)));
    }),
    limit.map(prdOfBranch, async ([branch, prd]) => {
      const slices = await slicesOn(branch, prd, origin);
      if (slices) delivered.branches.set(branch, slices);
    }),
  ]);
  return delivered;
}
