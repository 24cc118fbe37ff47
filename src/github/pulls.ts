import type { RestEndpointMethodTypes } from "@octokit/rest";
import { repeat } from "../core/retry.ts";
import { issuesClosedBy, type Pull, type Pulls } from "../model/pull.ts";
import type { GitHubApi } from "./api.ts";
import { readChecks, readFailedChecks } from "./checks.ts";
import { recentThreads } from "./comment-pages.ts";
import { tolerate } from "./errors.ts";
import { closedByMerges } from "./merged.ts";
import { authorOf, peopleOf } from "./people.ts";
import { asNumber, asText, asTime, FULL_PAGES, readPages, understand } from "./replies.ts";
import { readReviews } from "./reviews.ts";
import { readBlock, readVerdicts } from "./verdicts.ts";

type Endpoints = RestEndpointMethodTypes["pulls"];
type RawPull = Endpoints["list"]["response"]["data"][number] | Endpoints["get"]["response"]["data"];

/** GitHub starts to work out whether a PR merges when it is first asked. */
const MERGEABLE_PAUSES = [1000, 2000];

export async function toPull(api: GitHubApi, raw: RawPull): Promise<Pull> {
  const author = authorOf(raw);
  const body = asText(raw.body ?? "");
  // A fork that was deleted leaves no repo at all.
  const fromFork = raw.head.repo?.full_name !== raw.base.repo.full_name;
  // Anyone can open a PR between two branches of a public repo. The authors of forks are too many to ask about.
  const hasRights = fromFork ? author.mark !== "none" : author.isBot || (await peopleOf(api).hasRights(author));
  return {
    number: asNumber(raw.number),
    url: asText(raw.html_url),
    title: asText(raw.title),
    body,
    branch: asText(raw.head.ref),
    base: asText(raw.base.ref),
    sha: asText(raw.head.sha),
    state: raw.state === "open" ? "open" : raw.merged_at ? "merged" : "closed",
    draft: raw.draft === true,
    createdAt: asTime(raw.created_at),
    ...(raw.merged_at && { mergedAt: asTime(raw.merged_at) }),
    fromFork,
    byOutsider: !hasRights,
    closes: hasRights || raw.merged_at ? issuesClosedBy(body, raw.base.repo.full_name) : [],
  };
}

export function gitHubPulls(api: GitHubApi): Pulls {
  const { client, repo, clock } = api;
  const getRaw = async (number: number) =>
    (await client.rest.pulls.get({ ...repo, pull_number: number }).catch(tolerate(404)))?.data;

  const list = (filter: { state: "open" | "all"; head?: string }, since = 0) =>
    understand(api, "the pull requests", async () => {
      const newestFirst = { ...repo, ...FULL_PAGES, ...filter, sort: "created", direction: "desc" } as const;
      const pages = client.paginate.iterator(client.rest.pulls.list, newestFirst);
      const listed = await readPages(pages, (raw) => raw, { isPast: (raw) => asTime(raw.created_at) < since });
      return Promise.all(listed.map((raw) => toPull(api, raw)));
    });

  const withMergeState = ({ number }: Pull) =>
    repeat(
      () => getRaw(number),
      (raw, repeats) => raw?.state === "open" && typeof raw.mergeable !== "boolean" && MERGEABLE_PAUSES[repeats],
      clock,
    );

  let threadOf = recentThreads(api);

  return {
    open() {
      // Each look at the world starts here, so a comment that was edited since the last is read again.
      threadOf = recentThreads(api);
      return list({ state: "open" });
    },
    createdSince: (time) => list({ state: "all" }, time),

    get: (number) =>
      understand(api, `pull request #${number}`, async () => {
        const raw = await getRaw(number);
        return raw && toPull(api, raw);
      }),

    async onBranch(branch) {
      const pulls = await list({ state: "all", head: `${repo.owner}:${branch}` });
      return pulls.filter((pull) => pull.branch === branch && !pull.fromFork);
    },

    closedByMerges: () => closedByMerges(api),
    checks: ({ sha }) => readChecks(api, sha),
    failedChecks: ({ sha }) => readFailedChecks(api, sha),
    reviews: ({ number }) => readReviews(api, number, threadOf),

    verdicts: ({ number }) => readVerdicts(api, number),
    block: async (pull, verdicts) => readBlock(api, pull, (await withMergeState(pull))?.mergeable_state, verdicts),
    mergeable: async (pull) => (await withMergeState(pull))?.mergeable ?? undefined,
  };
}
