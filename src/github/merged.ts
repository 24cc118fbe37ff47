import { issuesClosedBy } from "../model/pull.ts";
import type { GitHubApi } from "./api.ts";
import { asNumber, asText, FULL_PAGES, readPages, understand } from "./replies.ts";

const MOST_CLOSED = 500;

/**
 * The issues that merged PRs have closed. One that is still open does not count: its PR went into
 * another branch, or somebody has reopened it.
 */
export const closedByMerges = (api: GitHubApi): Promise<Set<number>> =>
  understand(api, "the closed issues", async () => {
    const { client, repo, slug } = api;
    const newestFirst = { ...repo, ...FULL_PAGES, state: "closed", sort: "updated" } as const;
    const pages = client.paginate.iterator(client.rest.issues.listForRepo, newestFirst);
    const closed = await readPages(pages, { most: MOST_CLOSED });
    const named = new Set(
      closed.flatMap(({ pull_request, body }) =>
        pull_request?.merged_at ? issuesClosedBy(asText(body ?? ""), slug) : [],
      ),
    );
    return new Set(closed.map(({ number }) => asNumber(number)).filter((number) => named.has(number)));
  });
