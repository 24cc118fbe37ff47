// The checks, reviews and merge state of PRs, a page of them with one request.
import pLimit from "p-limit";
import type { CiCheck, Pull, PullDetails } from "../model/pull.ts";
import type { GitHubApi } from "./api.ts";
import { botName } from "./bots.ts";
import { checksIn } from "./checks.ts";
import { allOf, askRepo } from "./graphql.ts";
import { detailsQuery, type ListName, listQuery, type Page, type RawCommit, type RawDetails } from "./queries.ts";
import { asText, understand } from "./replies.ts";
import { reviewsIn, verdictsIn } from "./reviews.ts";

/** GitHub refuses a query that could give 500,000 nodes, and each PR could give about 10,500. */
const PULLS_A_PAGE = 20;
const PAGES_AT_ONCE = 4;

const STATES: Record<string, Pull["state"]> = { OPEN: "open", MERGED: "merged" };
const MERGES: Record<string, boolean> = { MERGEABLE: true, CONFLICTING: false };

const hasFailed = ({ result }: CiCheck): boolean => result === "failed";

async function readPage(api: GitHubApi, pulls: Pull[], bots: string[]): Promise<[number, PullDetails][]> {
  const bases = [...new Set(pulls.map(({ base }) => base))];
  const tips = bases.map((base) => `refs/heads/${base}`);
  const numbers = pulls.map(({ number }) => number);
  const { repository, hidesChecks } = await askRepo<Record<string, RawCommit | null>>(
    api,
    detailsQuery(numbers, bases),
    Object.fromEntries(tips.map((tip, index) => [`base${index}`, tip])),
  );
  const onBases = await Promise.all(tips.map((tip, index) => checksIn(api, tip, repository[`base${index}`] ?? null)));

  async function detailsOf({ number, base }: Pull, raw: RawDetails): Promise<PullDetails> {
    const whole = <T>(name: ListName, first: Page<T>) =>
      allOf(first, async (after) => {
        type More = { pullRequest: Record<ListName, Page<T>> };
        return (await askRepo<More>(api, listQuery(name), { number, after })).repository.pullRequest[name];
      });
    const [sha, incomplete] = [asText(raw.headRefOid), hidesChecks.has(`pull${number}`)];
    const [checks, reviews, comments, threads] = await Promise.all([
      checksIn(api, sha, raw, incomplete),
      whole("reviews", raw.reviews),
      whole("comments", raw.comments),
      whole("reviewThreads", raw.reviewThreads),
    ]);
    const baseIndex = bases.indexOf(base);
    const onBase = onBases[baseIndex] ?? [];
    const isRedOnBase = (check: CiCheck) =>
      hasFailed(check) && onBase.some((other) => other.name === check.name && hasFailed(other) && !other.excuse);
    const requested = raw.reviewRequests?.nodes.flatMap((node) => node?.requestedReviewer?.login ?? []) ?? [];
    return {
      sha,
      state: STATES[raw.state] ?? "closed",
      checks: checks.map((check) => ({
        name: check.name,
        result: check.result,
        excuse: check.excuse ?? (isRedOnBase(check) ? "base" : undefined),
      })),
      incomplete,
      checksOnBase: hidesChecks.has(`base${baseIndex}`) ? undefined : onBase.length,
      awaitedBots: requested.filter((login) => bots.includes(botName(login))),
      reviews: await reviewsIn(api, { reviews, comments, threads }, bots),
      verdicts: await verdictsIn(api, reviews),
      mergeable: MERGES[raw.mergeable],
      mergeState: asText(raw.mergeStateStatus).toLowerCase(),
      isReviewRequired: raw.reviewDecision === "REVIEW_REQUIRED",
    };
  }

  const found: [number, PullDetails][] = [];
  for (const pull of pulls) {
    const raw = repository[`pull${pull.number}`];
    if (raw) found.push([pull.number, await detailsOf(pull, raw as RawDetails)]);
  }
  return found;
}

export const readDetails = (api: GitHubApi, pulls: Pull[], bots: string[]): Promise<Map<number, PullDetails>> =>
  understand(api, "the checks and reviews", async () => {
    const pages = Array.from({ length: Math.ceil(pulls.length / PULLS_A_PAGE) }, (_, index) =>
      pulls.slice(index * PULLS_A_PAGE, (index + 1) * PULLS_A_PAGE),
    );
    return new Map((await pLimit(PAGES_AT_ONCE).map(pages, (page) => readPage(api, page, bots))).flat());
  });
