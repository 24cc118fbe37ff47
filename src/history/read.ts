// Reads what has become of the branches and PRs of earlier runs.
import pLimit from "p-limit";
import { groupBy } from "../core/group.ts";
import type { Branches } from "../git/branches.ts";
import type { Entry } from "../model/entry.ts";
import { findByName } from "../model/names.ts";
import { type Pull, type PullDetails, type Pulls, toMend } from "../model/pull.ts";
import type { Existing } from "../plan/existing.ts";
import type { Sources } from "../survey/observe.ts";
import { droppedSlices, namedSlices } from "./branch-slices.ts";
import { heldCheck, togetherOf } from "./joint-checks.ts";
import { formerParents } from "./prd.ts";
import { type PullGuess, pullNumber, pullOfRun } from "./pulls.ts";
import { type Delivered, type PullState, recorder } from "./record.ts";
import { runBranches, slicesNamed, startedRuns, timeOfRun } from "./runs.ts";

/** How many requests or git commands go at a time. */
export const AT_ONCE = 6;

interface DeliveredQuery {
  existing: Pick<Existing, "entries" | "past" | "prds" | "claims">;
  open: Pull[];
  guess?: PullGuess;
  /** The names of the PRDs that may get a prompt, for which the output of red checks is worth fetching. */
  prompted?: string[];
}

/** The open PRs, the others of these runs, and those that they are stacked on. Each is asked about once. */
async function readPulls(runs: Entry[], { existing, open, guess }: DeliveredQuery, api: Pulls): Promise<Pull[]> {
  const lookups = new Map<unknown, () => Promise<Pull[] | Pull | undefined>>();
  for (const run of runs.filter((each) => !pullOfRun(each, open, guess))) {
    const [number, branch] = [pullNumber(run.pr), run.assignment?.branch];
    if (number !== undefined) lookups.set(number, () => api.get(number));
    else if (branch) lookups.set(branch, () => api.onBranch(branch));
    else if (guess && run.pr) lookups.set(run, () => api.createdSince(timeOfRun(run)));
  }
  const found = await pLimit(AT_ONCE).map(lookups.values(), async (lookUp) => (await lookUp()) ?? []);
  const pulls = new Map([...open, ...found.flat()].map((pull) => [pull.number, pull]));
  const unasked = runBranches(existing);
  // A map's loop also visits what is added during it, so this goes down each stack.
  for (const { base, state } of pulls.values()) {
    if (state === "closed" || !unasked.delete(base)) continue;
    for (const pull of await api.onBranch(base)) if (!pulls.has(pull.number)) pulls.set(pull.number, pull);
  }
  return [...pulls.values()];
}

/** `runs` are those that a worker started, and each PRD's are in order. */
export async function readDelivered(runs: Entry[], query: DeliveredQuery, sources: Sources): Promise<Delivered> {
  const { existing, open, guess, prompted = [] } = query;
  const delivered: Required<Delivered> = { pulls: open, states: new Map(), branches: new Map(), dropped: new Map() };
  if (runs.length === 0) return delivered;
  const api = await sources.pulls();
  delivered.pulls = await readPulls(runs, query, api);

  /** Whether a person pushed to a PR before merging it, and so may have taken off a slice that is still open. */
  function mayLackSlices({ sha }: Pull, own: Entry[]): boolean {
    const prd = existing.prds.find(({ id }) => id === own[0]?.id);
    const checked = own.findLast((run) => run.checked)?.checked ?? sha;
    return checked !== sha && own.some(({ closed }) => slicesNamed(prd, closed).some((slice) => slice.open));
  }

  const pullNumbered = async (number: number) =>
    delivered.pulls.find((pull) => pull.number === number) ?? api.get(number);

  async function stateOf(pull: Pull, details: PullDetails | undefined, own: Entry[], origin: Branches) {
    const together = await togetherOf(heldCheck(own, pull), origin.tip(pull.base), pullNumbered);
    const { checks = [], reviews = [], verdicts, sha = pull.sha } = details ?? {};
    const red = toMend(checks);
    const wantsOutput = red.length > 0 && prompted.some((name) => findByName(name, existing.prds)?.id === own[0]?.id);
    return {
      conflicts:
        together.isOvertaken || ((await origin.conflict(pull.branch, pull.base)) ?? details?.mergeable === false),
      together,
      details,
      failedChecks: wantsOutput ? await api.outputs(sha, red) : red.map((name) => ({ name, output: "" })),
      reviews: sources.own ? reviews : [],
      approvedAt: verdicts && Math.max(...verdicts.approvals),
    } satisfies PullState;
  }

  const records = runs.map(recorder(existing, delivered, guess));
  const toRead = [...groupBy(records, ({ pull, branch }) => pull ?? branch).values()].flatMap((same) => {
    const [{ entry, pull, branch }] = same;
    const own = same.map((record) => record.entry);
    const matters = !pull || pull.state === "open" || (pull.state === "merged" && mayLackSlices(pull, own));
    return branch && matters ? { prd: entry.id, branch, pull, own } : [];
  });
  if (toRead.length === 0) return delivered;

  const stillOpen = toRead.flatMap(({ pull }) => (pull?.state === "open" ? pull : []));
  /** Asks about all the branches at once, which takes two git commands and not two for each. The answers are kept. */
  async function readOrigin(): Promise<Branches> {
    const origin = await sources.branches(toRead.flatMap(({ branch, pull }) => (pull ? [branch, pull.base] : branch)));
    await Promise.all([
      ...stillOpen.map(({ branch, base }) => origin.conflict(branch, base)),
      ...toRead.map(({ branch, pull }) => pull?.state !== "merged" && origin.commits(branch)),
    ]);
    return origin;
  }
  const [origin, details] = await Promise.all([readOrigin(), api.details(stillOpen)]);
  await pLimit(AT_ONCE).map(toRead, async ({ prd, branch, pull, own }) => {
    const isMerged = pull?.state === "merged";
    const tip = isMerged ? pull.sha : origin.tip(branch);
    const commits = await (isMerged ? origin.history(pull.sha) : origin.commits(branch));
    if (pull && !isMerged)
      delivered.states.set(pull.number, await stateOf(pull, details.get(pull.number), own, origin));
    if (commits?.length && !isMerged) delivered.branches.set(branch, namedSlices(commits, prd));
    const dropped =
      tip && commits && (pull || commits.length > 0) ? await droppedSlices(own, tip, commits, origin) : [];
    if (dropped.length > 0) delivered.dropped.set(branch, dropped);
  });
  return delivered;
}

/** Reads about the runs whose PR or branch can change what the queue says of an open PRD. */
export function readForQueue(query: DeliveredQuery, sources: Sources): Promise<Delivered> {
  const { existing, open } = query;
  const [started, parents] = [startedRuns(existing), formerParents(existing)];
  const runs = (sources.own ? existing.prds : []).flatMap(({ id, role, slices }) => {
    const own = (role !== "closed" && (started.get(id) ?? started.get(parents.get(id) ?? ""))) || [];
    // With every slice closed in the tracker, only a PR that is still open can matter.
    return slices.some((slice) => slice.open) ? own : own.filter((run) => pullOfRun(run, open));
  });
  return readDelivered(runs, query, sources);
}
