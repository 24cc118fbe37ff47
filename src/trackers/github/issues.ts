import type { GitHubApi } from "../../github/api.ts";
import { tolerate } from "../../github/errors.ts";
import { FULL_PAGES, readPages, understand } from "../../github/replies.ts";
import { type Issue, type IssueAddress, nameOf, type RawIssue, toIssue } from "./issue.ts";

/** A popular issue's timeline is as long as strangers make it. */
const MOST_EVENTS = 300;

export type Issues = ReturnType<typeof issuesOf>;

/** The requests that read issues. */
export function issuesOf(api: GitHubApi) {
  const { client, repo } = api;
  const { issues } = client.rest;
  const { iterator } = client.paginate;
  const on = (number: number) => ({ ...repo, issue_number: number });
  const pagesOf = (number: number) => ({ ...on(number), ...FULL_PAGES });

  /** Those in another repo than `home` are read as an outsider's. */
  const convert = (raws: RawIssue[], home?: string) =>
    Promise.all(raws.map((raw) => toIssue(api, raw, !home || raw.repository_url.toLowerCase().endsWith(`/${home}`))));

  const list = (what: string, pages: AsyncIterable<{ data: RawIssue[] }>, home?: string) =>
    understand(api, what, async () => convert(await readPages(pages), home));

  return {
    async allOpen(): Promise<Issue[]> {
      // Oldest first, so that a new issue changes only the last page, and the others can come from the cache.
      const pages = iterator(issues.listForRepo, { ...repo, ...FULL_PAGES, state: "open", direction: "asc" });
      const listed = await list("the issues", pages);
      // An issue that is reopened during the listing pushes another onto two pages.
      return [...new Map(listed.map((issue) => [issue.number, issue])).values()].sort((a, b) => a.number - b.number);
    },

    /** The closed issues that changed last, as many as one page holds. */
    latelyClosed: (): Promise<Issue[]> =>
      understand(api, "the closed issues", async () => {
        const { data } = await issues.listForRepo({ ...repo, ...FULL_PAGES, state: "closed", sort: "updated" });
        return convert(data.filter(({ pull_request }) => !pull_request));
      }),

    /** Undefined where it never existed (404) or was deleted (410). */
    get: (number: number): Promise<Issue | undefined> =>
      understand(api, `issue #${number}`, async () => {
        const reply = await issues.get(on(number)).catch(tolerate(404, 410));
        return reply && toIssue(api, reply.data, true);
      }),

    /** Undefined too where the token may not see that repo. */
    getElsewhere: (address: IssueAddress): Promise<Issue | undefined> =>
      understand(api, nameOf(address), async () => {
        const [owner = "", name = ""] = address.repo.split("/");
        const reply = await issues
          .get({ owner, repo: name, issue_number: address.number })
          .catch(tolerate(403, 404, 410));
        return reply && toIssue(api, reply.data, false);
      }),

    async children({ repo: home, number, subIssues }: Issue): Promise<Issue[]> {
      if (subIssues?.total === 0) return [];
      const listing = list(`the sub-issues of #${number}`, iterator(issues.listSubIssues, pagesOf(number)), home);
      // A server without sub-issues has neither the summary nor the endpoint.
      return (await (subIssues ? listing : listing.catch(tolerate(404)))) ?? [];
    },

    blockers: async ({ repo: home, number, hasBlockers }: Issue): Promise<Issue[]> =>
      hasBlockers
        ? list(`the blockers of #${number}`, iterator(issues.listDependenciesBlockedBy, pagesOf(number)), home)
        : [],

    /** The issues and PRs that mention this one, closed ones too. */
    mentioning: ({ repo: home, number }: Issue): Promise<Issue[]> =>
      understand(api, `the timeline of #${number}`, async () => {
        const pages = iterator(issues.listEventsForTimeline, pagesOf(number));
        const events = (await readPages(pages, { most: MOST_EVENTS }).catch(tolerate(404))) ?? [];
        const sources = events.flatMap((event) => ("source" in event && event.source?.issue) || []);
        return convert(sources, home);
      }),
  };
}
