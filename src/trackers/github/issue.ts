import type { RestEndpointMethodTypes } from "@octokit/rest";
import type { GitHubApi } from "../../github/api.ts";
import type { ThreadOutline } from "../../github/comment-pages.ts";
import { authorOf } from "../../github/people.ts";
import { asNumber, asText, asTime } from "../../github/replies.ts";

export type RawIssue = RestEndpointMethodTypes["issues"]["get"]["response"]["data"];

export interface IssueAddress {
  /** owner/name in lower case. Sub-issues and blockers may be in another repo. */
  repo: string;
  number: number;
}

export interface Issue extends IssueAddress, ThreadOutline {
  url: string;
  title: string;
  body: string;
  open: boolean;
  isPull: boolean;
  labels: string[];
  /** Set where its type or a label, such as `kind/bug`, says so. */
  isBug?: true;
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
export const nameOf = ({ repo, number }: IssueAddress, home?: string): string =>
  `${repo === home ? "" : repo}#${number}`;

export async function toIssue(api: GitHubApi, raw: RawIssue, isHome: boolean): Promise<Issue> {
  const author = authorOf(raw);
  const labels = raw.labels.map((label) => (typeof label === "string" ? label : asText(label.name ?? "")));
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
    labels,
    isBug:
      [...labels, raw.type?.name ?? ""].some((name) => /(?<!not.a.)\b(?:bug|regression|defect)\b/i.test(name)) ||
      undefined,
    assignees: raw.assignees?.map(({ login }) => asText(login)) ?? [],
    author: author.login,
    byOutsider: !(isHome && (await api.people.hasRights(author))),
    commentCount: asNumber(raw.comments),
    createdAt: asTime(raw.created_at),
    updatedAt: asTime(raw.updated_at),
    parent: parent ? Number(parent) : undefined,
    subIssues: summary && { total: summary.total, open: summary.total - (summary.completed ?? 0) },
    hasBlockers: Boolean(raw.issue_dependencies_summary?.blocked_by),
  };
}
