// What has become of the branches and PRs of earlier runs.
import pLimit from "p-limit";
import { groupBy } from "../core/group.ts";
import type { Branches } from "../git/branches.ts";
import { droppedSlices, namedSlices } from "../history/branch-slices.ts";
import { lastJudged } from "../history/doubts.ts";
import type { Entry } from "../model/entry.ts";
import { findByName } from "../model/names.ts";
import { type Prd, sameId } from "../model/prd.ts";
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

async function stateOf(
  pull: Pull,
  runs: Entry[],
  api: Pulls,
  origin: Branches,
  withOutput: boolean,
): Promise<PullState> {
  const [conflict, { failed }, reviews, verdicts] = await Promise.all([
    origin.conflict(pull.branch, pull.base),
    api.checks(pull),
    api.reviews(pull),
    // Where the approvals cannot be read, the doubts stand.
    lastJudged(runs)?.doubts?.length ? api.verdicts(pull).catch(() => undefined) : undefined,
  ]);
  return {
    conflicts: conflict ?? (await api.mergeable(pull)) === false,
    failedChecks:
      withOutput && failed.length > 0 ? await api.failedChecks(pull) : failed.map((name) => ({ name, output: "" })),
    reviews,
    approvedAt: verdicts && Math.max(...verdicts.approvals),
  };
}

/** Whether a person pushed to the PR before merging it, and so may have taken off a slice that is still open. */
function mayLackSlices(pull: Pull, runs: Entry[], prd: Prd | undefined): boolean {
  const checked = runs.findLast((run) => run.checked)?.checked;
  const isOpen = (id: string) => prd?.slices.some((slice) => slice.open && sameId(slice.id, id));
  return pull.state === "merged" && !!checked && checked !== pull.sha && runs.some(({ closed }) => closed.some(isOpen));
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
  const branchOf = (run: Entry) => pullOfRun(run, pulls)?.branch ?? run.assignment?.branch;
  const lines = [...groupBy(runs, branchOf)].flatMap(([branch, own]) => {
    const [{ id }] = own;
    const pull = pullOfRun(own.at(-1) ?? own[0], pulls);
    const prd = existing.prds.find((each) => each.id === id);
    const matters = !pull || pull.state === "open" || mayLackSlices(pull, own, prd);
    return branch && matters ? { id, branch, pull, runs: own.filter((run) => pullOfRun(run, pulls) === pull) } : [];
  });
  const delivered: Required<Delivered> = { pulls, states: new Map(), branches: new Map(), dropped: new Map() };
  if (lines.length === 0) return delivered;

  const origin = await sources.branches(lines.flatMap(({ branch, pull }) => (pull ? [branch, pull.base] : branch)));
  const wanted = new Set(only?.map((name) => findByName(name, existing.prds)?.id));
  await pLimit(AT_ONCE).map(lines, async ({ id, branch, pull, runs }) => {
    const isMerged = pull?.state === "merged";
    const tip = isMerged ? pull.sha : origin.tip(branch);
    const commits = await (isMerged ? origin.history(pull.sha) : origin.commits(branch));
    if (pull && !isMerged) delivered.states.set(pull.number, await stateOf(pull, runs, api, origin, wanted.has(id)));
    if (commits?.length && !isMerged) delivered.branches.set(branch, namedSlices(commits, id));
    if (tip && commits) delivered.dropped.set(branch, await droppedSlices(runs, tip, commits, origin));
  });
  return delivered;
}
