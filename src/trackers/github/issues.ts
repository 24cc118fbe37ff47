import type { RestEndpointMethodTypes } from "@octokit/rest";
import type { GitHubApi } from "../../github/api.ts";
import { tolerate } from "../../github/errors.ts";
import { FULL_PAGES } from "../../github/replies.ts";

type RawIssue = RestEndpointMethodTypes["issues"]["get"]["response"]["data"];

export interface Issue {
  /** owner/name in lower case. Sub-issues and blockers may be in another repo. */
  repo: string;
  number: number;
  url: string;
  title: string;
  body: string;
  open: boolean;
  labels: string[];
  hasComments: boolean;
  /** Undefined where GitHub does not say. */
  hasChildren: boolean | undefined;
  hasBlockers: boolean;
}

export interface Comment {
  body: string;
  createdAt: number;
}

const toIssue = (raw: RawIssue): Issue => ({
  repo: raw.repository_url.split("/").slice(-2).join("/").toLowerCase(),
  number: raw.number,
  url: raw.html_url,
  title: raw.title,
  body: raw.body ?? "",
  open: raw.state === "open",
  labels: raw.labels.map((label) => (typeof label === "string" ? label : (label.name ?? ""))),
  hasComments: raw.comments !== 0,
  hasChildren: raw.sub_issues_summary ? raw.sub_issues_summary.total > 0 : undefined,
  hasBlockers: Boolean(raw.issue_dependencies_summary?.blocked_by),
});

export const threadOf = (comments: Comment[]): string => comments.map(({ body }) => body).join("\n\n");

export type Issues = ReturnType<typeof issuesOf>;

/** The tracker's requests, a method each. */
export function issuesOf({ client, repo }: GitHubApi) {
  const { issues } = client.rest;
  const on = (number: number) => ({ ...repo, issue_number: number });
  const pagesOf = (number: number) => ({ ...on(number), ...FULL_PAGES });

  return {
    async allOpen(): Promise<Issue[]> {
      const listed = await client.paginate(issues.listForRepo, { ...repo, ...FULL_PAGES, state: "open" });
      // An issue opened during the listing pushes another onto two pages.
      const unique = new Map(listed.filter((raw) => !raw.pull_request).map((raw) => [raw.number, toIssue(raw)]));
      return [...unique.values()].sort((a, b) => a.number - b.number);
    },

    /** Undefined where it never existed (404) or was deleted (410). */
    async get(number: number): Promise<Issue | undefined> {
      const reply = await issues.get(on(number)).catch(tolerate(404, 410));
      return reply && toIssue(reply.data);
    },

    /** Undefined too where the token may not see that repo. */
    async getElsewhere(slug: string, number: number): Promise<Issue | undefined> {
      const [owner = "", name = ""] = slug.split("/");
      const reply = await issues.get({ owner, repo: name, issue_number: number }).catch(tolerate(403, 404, 410));
      return reply && toIssue(reply.data);
    },

    async children({ number, hasChildren }: Issue): Promise<Issue[]> {
      if (hasChildren === false) return [];
      const listing = client.paginate(issues.listSubIssues, pagesOf(number));
      // A server without sub-issues has neither the summary nor the endpoint.
      return ((await (hasChildren ? listing : listing.catch(tolerate(404)))) ?? []).map(toIssue);
    },

    async blockers(number: number): Promise<Issue[]> {
      return (await client.paginate(issues.listDependenciesBlockedBy, pagesOf(number))).map(toIssue);
    },

    /** Oldest first. */
    async comments(number: number): Promise<Comment[]> {
      const listed = await client.paginate(issues.listComments, pagesOf(number));
      return listed.map(({ body, created_at }) => ({ body: body ?? "", createdAt: Date.parse(created_at) }));
    },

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
