// What the runs have left on origin and GitHub, and whether their PRs merge.
import pLimit from "p-limit";
import type { Branches } from "../git/branches.ts";
import type { Repo } from "../git/repo.ts";
import { workerStarted } from "../model/entry.ts";
import { canBeResult, type Pull, type Pulls } from "../model/pull.ts";
import type { Existing } from "../plan/existing.ts";
import type { Delivery } from "../plan/morning/facts.ts";
import { runsOf, type Thread, timeOfRun } from "../plan/morning/focus.ts";
import { pullNumber } from "../plan/morning/names.ts";
import { branchesOf, pullOfRun, startedRuns } from "../plan/queue/trail.ts";
import type { Sources } from "./observe.ts";
import { gapOf, ownPull } from "./status-pulls.ts";

const AT_ONCE = 6;
/** Each pair costs a merge. */
const MOST_COMPARED = 16;

interface Reading {
  sources: Sources & { repo: Pick<Repo, "fetchBranches"> };
  existing: Existing;
  /** Undefined where GitHub is not asked. */
  pulls?: Pulls;
  gaps: Set<string>;
}

/** The run's own PR, or else the open one that an earlier run left. */
async function pullOf({ entry, earlier }: Thread, { sources, existing }: Reading, pulls: Pulls) {
  const open = await pulls.open();
  const inherited = earlier
    .filter(workerStarted)
    .map((run) => pullOfRun(run, open))
    .findLast(Boolean);
  if (!workerStarted(entry)) return inherited;
  if (entry.assignment || pullNumber(entry.pr) !== undefined) return (await ownPull(entry, pulls)) ?? inherited;

  // /afk-worker chooses its own branch, so a PR is known as its own by the PRD's id.
  const [tracker, since] = [await sources.tracker(), timeOfRun(entry)];
  const prd = existing.prds.find(({ id }) => id === entry.id) ?? entry;
  const isIts = (pull: Pull) => pull.createdAt >= since && tracker.isIntegrationPr(prd, pull);
  return open.find(isIts) ?? (entry.pr ? (await pulls.createdSince(since)).find(isIts) : undefined) ?? inherited;
}

/** The branch that a run with no PR was given, or names in place of a PR. */
function branchNamed(thread: Thread): string | undefined {
  const { assignment, pr } = runsOf(thread).findLast(workerStarted) ?? {};
  if (assignment || !pr || pullNumber(pr) !== undefined) return assignment?.branch;
  return pr.match(/\/(?:tree|compare|pull\/new)\/(?:.*\.\.\.)?([^?#]+)/)?.[1] ?? pr;
}

/** /afk-worker records its branch only with a success. That of any other run is known by its start, `feature/<id>-`. */
async function branchesFound(
  threads: Thread[],
  { sources, existing }: Reading,
): Promise<Map<Thread, string | undefined>> {
  const sought = threads.filter(({ entry }) => workerStarted(entry) && /^[\w-]+$/.test(entry.id));
  if (sought.length === 0) return new Map();
  const startOf = ({ entry }: Thread) => `feature/${entry.id}-`;
  const names = [...(await sources.repo.fetchBranches(sought.map(startOf))).keys()];
  // The branch feature/search-v2-x belongs to search-v2, not to search.
  const isOf = (thread: Thread) => (name: string) =>
    name.startsWith(startOf(thread)) &&
    !existing.prds.some(({ id }) => id.startsWith(`${thread.entry.id}-`) && `${name}-`.startsWith(`feature/${id}-`));
  return new Map(sought.map((thread) => [thread, names.findLast(isOf(thread))]));
}

async function ofBranch(
  { entry }: Thread,
  name: string | undefined,
  origin: Branches,
  isAsked: boolean,
): Promise<Delivery> {
  if (name === undefined) return {};
  if ((await origin.commits(name)).length > 0) return { branch: name };
  // A branch that was merged by hand holds nothing new either, but then its run has been reconciled or names a PR.
  const isNew = entry.assignment && !entry.reconciled && pullNumber(entry.pr) === undefined;
  return { isEmpty: isAsked && isNew };
}

async function beneathOf(
  thread: Thread,
  { base }: Pull,
  existing: Existing,
  pulls: Pulls,
): Promise<Delivery["beneath"]> {
  const prd = runsOf(thread).findLast(({ assignment }) => assignment?.after)?.assignment?.after;
  if (prd === undefined || !branchesOf(startedRuns(existing)).has(base)) return undefined;
  const newest = (await pulls.onBranch(base)).find(canBeResult);
  return newest && { ...newest, prd };
}

/** Where GitHub does not answer, the PR has no verdicts, and so gets no tick. */
async function verdictsOn(
  pull: Pull,
  pulls: Pulls,
  gaps: Set<string>,
): Promise<Pick<Delivery, "verdicts" | "blocked">> {
  try {
    const verdicts = await pulls.verdicts(pull);
    const isHeldAnyway = pull.draft || verdicts.changesRequestedBy.length > 0;
    return { verdicts, blocked: isHeldAnyway ? undefined : await pulls.block(pull, verdicts) };
  } catch (error) {
    gaps.add(gapOf("reviews", error));
    return {};
  }
}

async function ofPull(
  thread: Thread,
  pull: Pull,
  origin: Branches,
  { existing, gaps }: Reading,
  pulls: Pulls,
): Promise<Delivery> {
  if (pull.state !== "open") return { pull, branch: pull.branch };
  const known = existing.delivered?.states.get(pull.number)?.conflicts;
  const [checks, conflict] = await Promise.all([pulls.checks(pull), known ?? origin.conflict(pull.branch, pull.base)]);
  const conflictsWithBase = conflict ?? (await pulls.mergeable(pull)) === false;
  return {
    pull,
    branch: pull.branch,
    checks,
    conflictsWithBase,
    ...(await verdictsOn(pull, pulls, gaps)),
    beneath: await beneathOf(thread, pull, existing, pulls),
    conflicts: [],
  };
}

/** A PR that conflicts with its base is left out, since it would seem to conflict with all that are newer. */
async function compare(deliveries: Map<string, Delivery>, origin: Branches, gaps: Set<string>): Promise<void> {
  const open = [...deliveries].filter(([, { conflicts, conflictsWithBase }]) => conflicts && !conflictsWithBase);
  if (open.length > MOST_COMPARED) gaps.add(`conflicts between PRs other than the newest ${MOST_COMPARED}`);
  const compared = open.slice(-MOST_COMPARED);
  const pairs = compared.flatMap((a, index) => compared.slice(index + 1).map((b) => [a, b] as const));
  const found = await pLimit(AT_ONCE).map(pairs, ([[, a], [, b]]) => origin.conflict(a.branch ?? "", b.branch ?? ""));
  for (const [[first, a], [second, b]] of pairs.filter((_, index) => found[index])) {
    a.conflicts?.push(second);
    b.conflicts?.push(first);
  }
}

export async function readDeliveries(threads: Thread[], reading: Reading): Promise<Map<string, Delivery>> {
  const { sources, pulls, gaps } = reading;
  const limit = pLimit(AT_ONCE);
  const traced = await limit.map(threads, async (thread) => {
    const pull = pulls && (await pullOf(thread, reading, pulls));
    return { thread, pull, name: pull ? undefined : branchNamed(thread) };
  });
  const nameless = traced.flatMap(({ thread, pull, name }) => (pull || name || thread.entry.pr ? [] : thread));
  const found = await branchesFound(nameless, reading);
  for (const each of traced) each.name ??= found.get(each.thread);
  const names = traced.flatMap(({ pull, name }) => (pull?.state === "open" ? [pull.branch, pull.base] : (name ?? [])));
  if (names.length === 0)
    return new Map(traced.map(({ thread, pull }) => [thread.entry.id, { pull, branch: pull?.branch }]));

  const origin = await sources.branches(names);
  const deliveries = new Map(
    await limit.map(traced, async ({ thread, pull, name }) => {
      const delivery =
        pull && pulls
          ? ofPull(thread, pull, origin, reading, pulls)
          : ofBranch(thread, name, origin, pulls !== undefined);
      return [thread.entry.id, await delivery] as const;
    }),
  );
  await compare(deliveries, origin, gaps);
  const unseen = [...deliveries.values()].some(({ checks }) => checks?.incomplete);
  if (unseen) gaps.add("some of CI, which the token may not see");
  return deliveries;
}
