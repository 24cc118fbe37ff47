// GitHub as status reads it: each thing once, many PRs by the page, and a refusal as a gap and not a failure.

import { diagnosticsOf } from "../core/diagnostics.ts";
import { memo, once } from "../core/memo.ts";
import { pullNumber, pullOfRun } from "../history/pulls.ts";
import { timeOfRun } from "../history/runs.ts";
import { type Entry, workerStarted } from "../model/entry.ts";
import type { Pull, Pulls } from "../model/pull.ts";
import type { Sources } from "../survey/observe.ts";
import type { Session } from "../survey/session.ts";

/** Up to here, a request for each PR is cheaper than the pages of a busy repo. */
const FEW = 6;

/** What could not be read, as it is listed under "Not checked". */
export type Gaps = Set<string>;

/** A handler for `catch`, which notes what could not be read and why. */
export const noting =
  (gaps: Gaps, what: string) =>
  (error: unknown): undefined => {
    gaps.add(`${what}: ${diagnosticsOf(error)[0].summary}`);
  };

/** When the first PR of these runs may have been opened. */
export const earliestPull = (runs: Entry[]): number =>
  runs.reduce((first, run) => Math.min(first, run.bookedAt ?? first, timeOfRun(run)), Infinity);

/** Asks each thing once, and lists the PRs again only for a time further back. A PR that was listed is not asked for. */
function cachedPulls(api: Pulls): Pulls {
  let listed: { since: number; pulls: Promise<Pull[]> } | undefined;
  const asked = new Map<number, ReturnType<Pulls["details"]>>();
  return {
    ...api,
    async createdSince(time) {
      if (!listed || listed.since > time) listed = { since: time, pulls: api.createdSince(time) };
      return (await listed.pulls).filter(({ createdAt }) => createdAt >= time);
    },
    get: memo(async (number) => {
      const pulls = await listed?.pulls.catch(() => undefined);
      return pulls?.find((pull) => pull.number === number) ?? api.get(number);
    }),
    onBranch: memo(api.onBranch),
    async details(pulls) {
      const unasked = pulls.filter(({ number }) => !asked.has(number));
      const read = api.details(unasked);
      for (const { number } of unasked) asked.set(number, read);
      const pages = await Promise.all(new Set(asked.values()));
      return new Map(pages.flatMap((page) => [...page]));
    },
    outputs: async () => [],
  };
}

/** The queue and status look at much the same branches and PRs. This session fetches each of them once. */
export function fetchingOnce(session: Session): Session {
  let last: { names: string[]; fetched: ReturnType<Sources["branches"]> } | undefined;
  function branches(names: string[]) {
    if (!last || !names.every((name) => last?.names.includes(name))) last = { names, fetched: session.branches(names) };
    return last.fetched;
  }
  return { ...session, branches, pulls: once(async () => cachedPulls(await session.pulls())) };
}

/** Undefined where PRs cannot matter or cannot be had. Without them a tracker of files still has much to show. */
export async function reachPulls(sources: Sources, runs: Entry[], gaps: Gaps): Promise<Pulls | undefined> {
  const { shared } = sources.claims;
  if (sources.offline || !runs.some((run) => shared || workerStarted(run))) return undefined;
  const reached = sources.pulls().then((api) => api.open().then(() => api));
  return shared ? reached : reached.catch(noting(gaps, "pull requests and their CI results"));
}

/** Finds many runs' PRs in one listing. Where GitHub refuses the details of a PR, that is added to `gaps`. */
export async function pullsFor(runs: Entry[], api: Pulls, gaps: Gaps): Promise<Pulls> {
  const open = await api.open();
  const settled = runs.filter((run) => (run.pr || run.assignment) && !pullOfRun(run, open));
  const listed = settled.length > FEW ? await api.createdSince(earliestPull(settled)) : undefined;
  const known = [...open, ...(listed ?? [])];
  // The listing has every PR of these runs, so one that it lacks does not exist.
  const covered = new Set(listed && settled.flatMap(({ pr, assignment }) => [pullNumber(pr), assignment?.branch]));

  return {
    ...api,
    get: async (number) =>
      known.find((pull) => pull.number === number) ?? (covered.has(number) ? undefined : api.get(number)),
    onBranch: async (branch) =>
      covered.has(branch) ? known.filter((pull) => pull.branch === branch && !pull.fromFork) : api.onBranch(branch),
    details: async (pulls) => (await api.details(pulls).catch(noting(gaps, "CI results and reviews"))) ?? new Map(),
  };
}
