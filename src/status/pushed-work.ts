// What the runs have left on origin and GitHub, and whether their PRs merge.
import pLimit from "p-limit";
import type { Branches } from "../git/branches.ts";
import { type PullGuess, pullNumber } from "../history/pulls.ts";
import { AT_ONCE, readDelivered } from "../history/read.ts";
import { recorder } from "../history/record.ts";
import { type LatestRun, runsOf } from "../history/runs.ts";
import { type Entry, workerStarted } from "../model/entry.ts";
import { type Pull, type PullDetails, type Pulls, summedUp } from "../model/pull.ts";
import type { Existing } from "../plan/existing.ts";
import type { Session } from "../survey/session.ts";
import type { PushedWork } from "./facts.ts";
import { type Gaps, noting } from "./github.ts";

/** Each pair costs a merge. */
const MOST_COMPARED = 16;

/** The branch that a run with no PR was given, or names in place of a PR. */
function branchNamed({ assignment, pr }: Partial<Entry> = {}): string | undefined {
  if (assignment || !pr || pullNumber(pr) !== undefined) return assignment?.branch;
  return pr.match(/\/(?:tree|compare|pull\/new)\/(?:.*\.\.\.)?([^?#]+)/)?.[1] ?? pr;
}

/** /afk-worker records its branch only with a success. That of any other run is known by its start, `feature/<id>-`. */
async function guessBranches(ids: string[], { repo }: Session, { prds }: Existing) {
  const names = ids.length > 0 ? [...(await repo.fetchBranches(ids.map((id) => `feature/${id}-`))).keys()] : [];
  // The branch feature/search-v2-x belongs to search-v2, not to search.
  const isOf = (id: string) => (name: string) =>
    name.startsWith(`feature/${id}-`) &&
    !prds.some((other) => other.id.startsWith(`${id}-`) && `${name}-`.startsWith(`feature/${other.id}-`));
  return new Map(ids.map((id) => [id, names.findLast(isOf(id))]));
}

async function verdictsOn(pull: Pull, details: PullDetails, pulls: Pulls): Promise<PushedWork> {
  const { verdicts } = details;
  const isHeldAnyway = pull.draft || verdicts.changesRequestedBy.length > 0;
  return { verdicts, blocked: isHeldAnyway ? undefined : await pulls.block(pull, details) };
}

/** A PR that conflicts with its base is left out, since it would seem to conflict with all that are newer. */
async function compare(works: Map<string, PushedWork>, origin: Branches, gaps: Gaps): Promise<void> {
  const open = [...works].filter(([, { conflicts, conflictsWithBase }]) => conflicts && !conflictsWithBase);
  if (open.length > MOST_COMPARED) gaps.add(`conflicts between PRs other than the newest ${MOST_COMPARED}`);
  const compared = open.slice(-MOST_COMPARED);
  const pairs = compared.flatMap((a, index) => compared.slice(index + 1).map((b) => [a, b] as const));
  const found = await Promise.all(pairs.map(([[, a], [, b]]) => origin.conflict(a.branch ?? "", b.branch ?? "")));
  for (const [[first, a], [second, b]] of pairs.filter((_, index) => found[index])) {
    a.conflicts?.push(second);
    b.conflicts?.push(first);
  }
}

/** By PRD. `pulls` is undefined where GitHub is not asked. */
export async function readPushedWork(
  shown: LatestRun[],
  { existing, pulls, guess }: { existing: Existing; pulls?: Pulls; guess?: PullGuess },
  session: Session,
  gaps: Gaps,
): Promise<Map<string, PushedWork>> {
  const started = pulls ? shown.flatMap(runsOf).filter(workerStarted) : [];
  const delivered = await readDelivered(started, { existing, open: (await pulls?.open()) ?? [], guess }, session);
  const recordOf = recorder(existing, delivered, guess);
  const located = shown.map((latest) => {
    const { entry } = latest;
    const records = runsOf(latest).filter(workerStarted).map(recordOf);
    // A run with no PR of its own shows the open one that an earlier run left.
    const record = records.findLast(({ pull, entry: run }) => pull && (run === entry || pull.state === "open"));
    return { entry, record, name: record?.branch ?? branchNamed(records.at(-1)?.entry) };
  });
  const nameless = located.filter(({ entry, name }) => !name && !entry.pr && workerStarted(entry));
  const ids = nameless.map(({ entry }) => entry.id).filter((id) => /^[\w-]+$/.test(id));
  const guessed = await guessBranches(ids, session, existing);
  for (const each of located) each.name ??= guessed.get(each.entry.id);
  const names = located.flatMap(({ record, name }) => (record && record.pull?.state !== "open" ? [] : (name ?? [])));
  const origin = names.length > 0 ? await session.branches(names) : undefined;

  async function workOf({ entry, record, name = "" }: (typeof located)[number]): Promise<PushedWork> {
    if (!record?.pull || !pulls) {
      const slices = { built: delivered.branches.get(name), dropped: delivered.dropped?.get(name) };
      if ((await origin?.commits(name))?.length) return { branch: name, ...slices };
      // A branch that was merged by hand holds nothing new either, but then its run has been reconciled or names a PR.
      return { isEmpty: pulls && name !== "" && entry.assignment && !entry.reconciled && !pullNumber(entry.pr) };
    }
    const { pull } = record;
    const { entry: _run, beneath, ...work } = record;
    if (pull.state !== "open") return work;
    const { details, conflicts: conflictsWithBase, together } = delivered.states.get(pull.number) ?? {};
    const checks = details && summedUp(details);
    if (checks?.incomplete) gaps.add("some of CI, which the token may not see");
    const verdicts = details && (await verdictsOn(pull, details, pulls).catch(noting(gaps, "branch rules")));
    return { ...work, beneath, checks, conflictsWithBase, conflicts: [], together, ...verdicts };
  }
  const works = new Map(await pLimit(AT_ONCE).map(located, async (run) => [run.entry.id, await workOf(run)] as const));
  if (origin) await compare(works, origin, gaps);
  return works;
}
