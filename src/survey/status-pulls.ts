// GitHub as the morning reads it: each thing once, many PRs by the page, and a refusal as a gap and not a failure.
import { diagnosticsOf } from "../core/diagnostics.ts";
import { type Entry, workerStarted } from "../model/entry.ts";
import type { Checks, Pull, Pulls } from "../model/pull.ts";
import { timeOfRun } from "../plan/morning/focus.ts";
import { pullNumber } from "../plan/morning/names.ts";
import { pullOfRun } from "../plan/queue/trail.ts";
import type { Sources } from "./observe.ts";

/** Up to here, a request for each PR is cheaper than the pages of a busy repo. */
const FEW = 6;
const UNSEEN: Checks = { result: "none", failed: [], incomplete: true };

export const gapOf = (what: string, error: unknown): string => `${what}: ${diagnosticsOf(error)[0].summary}`;

function remembered<A, T>(read: (asked: A) => Promise<T>, keyOf: (asked: A) => unknown = (asked) => asked) {
  const known = new Map<unknown, Promise<T>>();
  return (asked: A): Promise<T> => {
    const answer = known.get(keyOf(asked)) ?? read(asked);
    known.set(keyOf(asked), answer);
    return answer;
  };
}

/** Lists the PRs once, and again only for a time further back. A PR that was listed is not asked for. */
export function listingOnce(api: Pulls): Pulls {
  let listed: { since: number; pulls: Promise<Pull[]> } | undefined;
  return {
    ...api,
    async createdSince(time) {
      if (!listed || listed.since > time) listed = { since: time, pulls: api.createdSince(time) };
      return (await listed.pulls).filter(({ createdAt }) => createdAt >= time);
    },
    async get(number) {
      const pulls = await listed?.pulls.catch(() => undefined);
      return pulls?.find((pull) => pull.number === number) ?? api.get(number);
    },
  };
}

/** Undefined where PRs cannot matter or cannot be had. Without them a markdown tracker still has much to show. */
export async function reachPulls(sources: Sources, runs: Entry[], gaps: Set<string>): Promise<Pulls | undefined> {
  const isShared = sources.claims === "shared";
  if (sources.offline || !runs.some((run) => isShared || workerStarted(run))) return undefined;
  try {
    const pulls = listingOnce(await sources.pulls());
    await pulls.open();
    return pulls;
  } catch (error) {
    if (isShared) throw error;
    gaps.add(gapOf("pull requests and their CI results", error));
    return undefined;
  }
}

/** The same `Pulls` for these started runs. What GitHub does not give of a PR is added to `gaps`. */
export async function pullsFor(runs: Entry[], api: Pulls, gaps: Set<string>): Promise<Pulls> {
  const open = await api.open();
  const settled = runs.filter((run) => (run.pr || run.assignment) && !pullOfRun(run, open));
  const since = settled.reduce((first, run) => Math.min(first, run.bookedAt ?? first, timeOfRun(run)), Infinity);
  const listed = settled.length > FEW ? await api.createdSince(since) : undefined;
  const byNumber = new Map([...(listed ?? []), ...open].map((pull) => [pull.number, pull]));
  const sought = new Set(settled.flatMap(({ pr, assignment }) => [pullNumber(pr), assignment?.branch]));

  const ofPull = <T>(what: string, read: (pull: Pull) => Promise<T>, otherwise: T) =>
    remembered(
      (pull: Pull) =>
        read(pull).catch((error) => {
          gaps.add(gapOf(what, error));
          return otherwise;
        }),
      ({ number }) => number,
    );
  return {
    ...api,
    get: remembered(
      async (number) => byNumber.get(number) ?? (listed && sought.has(number) ? undefined : api.get(number)),
    ),
    onBranch: remembered(async (branch) =>
      listed && sought.has(branch)
        ? listed.filter((pull) => pull.branch === branch && !pull.fromFork)
        : api.onBranch(branch),
    ),
    checks: ofPull("CI results", api.checks, UNSEEN),
    failedChecks: async () => [],
    reviews: ofPull("reviews", api.reviews, []),
    verdicts: remembered(api.verdicts, ({ number }) => number),
    mergeable: ofPull("whether PRs merge", api.mergeable, undefined),
  };
}

/** The PR that a run names, or that its own branch has. */
export async function ownPull(run: Entry, pulls: Pulls): Promise<Pull | undefined> {
  const number = pullNumber(run.pr);
  const open = pullOfRun(run, await pulls.open());
  if (open) return open;
  if (number !== undefined) return pullOfRun(run, [(await pulls.get(number)) ?? []].flat());
  return run.assignment && pullOfRun(run, await pulls.onBranch(run.assignment.branch));
}
