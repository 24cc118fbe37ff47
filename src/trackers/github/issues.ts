import type { RestEndpointMethodTypes } from "@octokit/rest";
import type { GitHubApi } from "../../github/api.ts";
import { findThreads, type ThreadOutline } from "../../github/comment-pages.ts";
import { readComments } from "../../github/comments.ts";
import { tolerate } from "../../github/errors.ts";
import { authorOf, peopleOf } from "../../github/people.ts";
import { asNumber, asText, asTime, FULL_PAGES, readPages, understand } from "../../github/replies.ts";

type RawIssue = RestEndpointMethodTypes["issues"]["get"]["response"]["data"];

export interface Address {
  /** owner/name in lower case. Sub-issues and blockers may be in another repo. */
  repo: string;
  number: number;
}

export interface Issue extends Address, ThreadOutline {
  url: string;
  title: string;
  body: string;
  open: boolean;
  isPull: boolean;
  labels: string[];
  assignees: string[];
  author: string;
  /** Its author has no rights in this repo, or it is in another. */
  byOutsider: boolean;
  /** The issue of the same repo whose sub-issue it is. Some servers do not say. */
  parent: number | undefined;
  /** Undefined where GitHub does not say. */
  subIssues: { total: number; open: number } | undefined;
  hasBlockers: boolean;
}

/** `#7` at home, and `owner/name#7` elsewhere. */
export const nameOf = ({ repo, number }: Address, home?: string): string => `${repo === home ? "" : repo}#${number}`;

/** A popular issue's timeline is as long as strangers make it. */
const MOST_EVENTS = 300;

async function toIssue(api: GitHubApi, raw: RawIssue, isHome: boolean): Promise<Issue> {
  const author = authorOf(raw);
  const summary = raw.sub_issues_summary;
  const parent = raw.parent_issue_url?.split(`${raw.repository_url}/issues/`)[1];
  return {
    repo: asText(raw.repository_url).split("/").slice(-2).join("/").toLowerCase(),
    number: asNumber(raw.number),
    url: asText(raw.html_url),
    title: asText(raw.title),
    body: asText(raw.body ?? ""),
    open: asText(raw.state) === "open",
    isPull: Boolean(raw.pull_request),
    labels: raw.labels.map((label) => (typeof label === "string" ? label : asText(label.name ?? ""))),
    assignees: raw.assignees?.map(({ login }) => asText(login)) ?? [],
    author: author.login,
    byOutsider: !(isHome && (await peopleOf(api).hasRights(author))),
    commentCount: asNumber(raw.comments),
    createdAt: asTime(raw.created_at),
    updatedAt: asTime(raw.updated_at),
    parent: parent ? Number(parent) : undefined,
    subIssues: summary && { total: summary.total, open: summary.total - (summary.completed ?? 0) },
    hasBlockers: Boolean(raw.issue_dependencies_summary?.blocked_by),
  };
}

export type Issues = ReturnType<typeof issuesOf>;

/** The tracker's requests, a method each. */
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
    understand(api, what, async () => convert(await readPages(pages, (raw) => raw), home));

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
    getElsewhere: (address: Address): Promise<Issue | undefined> =>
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
        const sources = await readPages(
          iterator(issues.listEventsForTimeline, pagesOf(number)),
          (event) => ("source" in event ? event.source?.issue : undefined),
          { most: MOST_EVENTS },
        ).catch(tolerate(404));
        return convert(sources?.flatMap((issue) => issue ?? []) ?? [], home);
      }),

    comments: (number: number) => readComments(api, number),

    findThreads: (wanted: Issue[]) => findThreads(api, wanted),

    login: () => peopleOf(api).login(),

    async comment(number: number, body: string): Promise<void> {
      await issues.createComment({ ...on(number), body });
    },

    async addLabel(number: number, name: string): Promise<void> {
      await issues.addLabels({ ...on(number), labels: [name] });
    },

    /** A label that is not there answers 404. */
    async removeLabel(number: number, name: string): Promise<void> {
      await issues.removeLabel({ ...on(number), name }).catch(tolerate(404));
    },

    async isLabelDefined(name: string): Promise<boolean> {
      return (await issues.getLabel({ ...repo, name }).catch(tolerate(404))) !== undefined;
    },

    /** A label that exists answers 422. */
    async defineLabel(name: string, description?: string): Promise<void> {
      await issues.createLabel({ ...repo, name, color: "5319e7", description }).catch(tolerate(422));
    },
  };
}
