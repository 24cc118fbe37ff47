// The stand-in GitHub's records, in the shapes of the REST API.
import { Reply } from "./reply.mjs";

export const refuse = (status, message, more) => Reply.json({ message, ...more }, { status });
export const notFound = () => refuse(404, "Not Found");
export const invalid = (message) => refuse(422, "Validation Failed", { errors: [{ code: "custom", message }] });
export const named = (names) => names.map((name) => ({ name }));

export const childrenOf = (hub, { number, repo }, among = [...hub.issues.values()]) =>
  repo === hub.repo ? among.filter(({ parent }) => parent === number) : [];
export const blockersOf = (hub, { blockedBy }) => blockedBy.map((one) => (one.number ? one : hub.get(one)));

function authorJson(hub, login = hub.login) {
  const marks = { OWNER: [hub.login], COLLABORATOR: hub.collaborators, MEMBER: hub.readers };
  const association = Object.keys(marks).find((mark) => marks[mark].includes(login)) ?? "NONE";
  return { user: { login, type: login.endsWith("[bot]") ? "Bot" : "User" }, author_association: association };
}

/** Also for a review, and for a comment on a line. */
export const commentJson = (hub, { by, at, ...fields }) => ({
  ...{ created_at: at ?? hub.now(), submitted_at: at ?? hub.now() },
  ...{ ...authorJson(hub, by), ...fields },
});

/** `subIssues` spares a long listing a look at every issue for each one that it shows. */
export function issueJson(hub, issue, subIssues) {
  const { number, title, body, state, repo } = issue;
  const json = {
    ...{ number, title, body, state, labels: named(issue.labels), comments: issue.comments.length },
    ...authorJson(hub, issue.by),
    assignees: (issue.assignees ?? []).map((login) => ({ login })),
    created_at: issue.at,
    updated_at: [issue.at, ...issue.comments.map(({ at }) => at)].sort().at(-1),
    html_url: `https://github.com/${repo}/${issue.isPull ? "pull" : "issues"}/${number}`,
    repository_url: `${hub.url}/repos/${repo}`,
  };
  if (issue.isPull) return { ...json, pull_request: { merged_at: issue.merged ? (issue.mergedAt ?? issue.at) : null } };
  if (!hub.summaries) return json;
  const children = childrenOf(hub, issue, subIssues);
  return {
    ...json,
    ...(issue.parent && { parent_issue_url: `${hub.url}/repos/${hub.repo}/issues/${issue.parent}` }),
    sub_issues_summary: { total: children.length, completed: children.filter(({ state }) => state !== "open").length },
    issue_dependencies_summary: { blocked_by: blockersOf(hub, issue).filter(({ state }) => state === "open").length },
  };
}

/** The comments of all issues that were written or edited since the time in the request, by that time. */
export function commentsSince(hub, url) {
  const all = [...hub.issues.values()].flatMap(({ repo, number, comments }) =>
    (repo === hub.repo ? comments : []).map((comment, index) => ({
      ...commentJson(hub, comment),
      id: number * 10_000 + index,
      issue_url: `${hub.url}/repos/${repo}/issues/${number}`,
      updated_at: comment.editedAt ?? comment.at,
    })),
  );
  const timeOf = ({ updated_at }) => Date.parse(updated_at);
  const found = all.filter((one) => timeOf(one) > Date.parse(url.searchParams.get("since") ?? "2000"));
  found.sort((a, b) => timeOf(a) - timeOf(b));
  return page(url, url.searchParams.get("direction") === "desc" ? found.reverse() : found, (one) => one);
}

export function page(url, items, toJson) {
  const size = Math.min(100, Number(url.searchParams.get("per_page") ?? 30));
  const number = Number(url.searchParams.get("page") ?? 1);
  const next = new URL(url);
  next.searchParams.set("page", number + 1);
  const headers = number * size < items.length ? { link: `<${next}>; rel="next"` } : {};
  return Reply.json(items.slice((number - 1) * size, number * size).map(toJson), { headers });
}

/** A page of this repo's issues and PRs, in the state and order that the request asks for. */
export function listing(hub, url, keep, toJson) {
  const state = url.searchParams.get("state") ?? "open";
  const found = [...hub.issues.values()].filter(
    (one) => one.repo === hub.repo && (state === "all" || one.state === state) && keep(one),
  );
  found.sort((a, b) => b.at.localeCompare(a.at) || b.number - a.number);
  return page(url, url.searchParams.get("direction") === "asc" ? found.reverse() : found, toJson);
}
