// What the stand-in GitHub answers, and to whom.
import {
  blockersOf,
  childrenOf,
  commentJson,
  commentsSince,
  invalid,
  issueJson,
  listing,
  named,
  notFound,
  page,
  refuse,
} from "./github-json.mjs";
import { pullRoutes } from "./github-pulls.mjs";
import { Reply } from "./reply.mjs";

const LONGEST_BODY = 65_536;

const findLabel = (names, wanted) => names.find((name) => name.toLowerCase() === wanted.toLowerCase());

function repoRoutes(hub, { url, input }) {
  const team = [hub.login, ...hub.collaborators, ...hub.privateMembers];
  return {
    "GET ": () => {
      const headers = hub.scopes === undefined ? {} : { "x-oauth-scopes": hub.scopes };
      if (hub.tokenExpires) headers["github-authentication-token-expiration"] = hub.tokenExpires;
      return Reply.json({ private: hub.isPrivate, permissions: { push: hub.canWrite } }, { headers });
    },
    "GET /rules/branches/.+": () => Reply.json(hub.rules ?? []),
    "GET /rulesets/\\d+": () => Reply.json({ current_user_can_bypass: hub.bypass ?? "never" }),
    "GET /user": () => Reply.json({ login: hub.login }),
    "GET /collaborators": () => page(url, team, (login) => ({ login, permissions: { push: true } })),
    "GET /collaborators/(.+)/permission": (login) =>
      Reply.json({ permission: team.includes(login) ? "write" : "read" }),
    "GET /issues": () => {
      const subIssues = [...hub.issues.values()].filter(({ parent }) => parent);
      return listing(
        hub,
        url,
        () => true,
        (one) => issueJson(hub, one, subIssues),
      );
    },
    "GET /issues/comments": () => commentsSince(hub, url),
    "PATCH /issues/comments/(\\d+)": (id) => {
      const comment = hub.get(Math.floor(id / 10_000))?.comments[id % 10_000];
      if (!comment) return notFound();
      return Reply.json(commentJson(hub, Object.assign(comment, { body: input.body, editedAt: hub.now() })));
    },
    "GET /labels/(.+)": (name) => (findLabel(hub.labels, name) ? Reply.json({ name }) : notFound()),
    "POST /labels": () => {
      if (findLabel(hub.labels, input.name)) return refuse(422, "Validation Failed");
      hub.labels.push(input.name);
      return Reply.json(input, { status: 201 });
    },
  };
}

function issueRoutes(hub, { url, input }, issue) {
  const issues = (found) => page(url, found, (one) => issueJson(hub, one));
  return {
    "GET ": () => Reply.json(issueJson(hub, issue)),
    "GET /sub_issues": () => issues(childrenOf(hub, issue)),
    "GET /timeline": () => {
      const mentions = [...hub.issues.values()].filter(({ body }) => new RegExp(`#${issue.number}\\b`).test(body));
      return page(url, mentions, (one) => ({ event: "cross-referenced", source: { issue: issueJson(hub, one) } }));
    },
    "GET /dependencies/blocked_by": () => issues(blockersOf(hub, issue)),
    "GET /comments": () =>
      page(url, [...issue.comments.entries()], ([index, one]) => ({
        ...commentJson(hub, one),
        id: issue.number * 10_000 + index,
      })),
    "POST /comments": () => {
      hub.comment(issue.number, input.body);
      return Reply.json(commentJson(hub, issue.comments.at(-1)), { status: 201 });
    },
    "POST /labels": () => {
      // Stricter than GitHub, so that a test notices a label that was not created first.
      const defined = input.labels.map((name) => findLabel(hub.labels, name));
      if (defined.includes(undefined)) return refuse(422, "Label does not exist");
      issue.labels.push(...defined.filter((name) => !findLabel(issue.labels, name)));
      return Reply.json(named(issue.labels));
    },
    "DELETE /labels/(.+)": (name) => {
      const found = findLabel(issue.labels, name);
      if (!found) return refuse(404, "Label does not exist");
      issue.labels = issue.labels.filter((other) => other !== found);
      return Reply.json(named(issue.labels));
    },
  };
}

function dispatch(routes, line) {
  for (const [pattern, handler] of Object.entries(routes)) {
    const match = line.match(`^${pattern}$`);
    if (match) return handler(match[1]);
  }
  return notFound();
}

export function answer(hub, request) {
  const { line, token } = request;
  const writes = !/^(GET|QUERY)/.test(line);
  if (token && hub.token && token !== hub.token) return refuse(401, "Bad credentials");
  if (!token && hub.isPrivate) return notFound();
  if (!token && !line.startsWith("GET")) return refuse(401, "Requires authentication");
  if (writes && !hub.canWrite) return refuse(403, "Resource not accessible by personal access token");
  if (request.input.body?.length > LONGEST_BODY) return invalid("Body is too long");
  const [, method, number, rest] = line.match(/^(\w+) \/issues\/(\d+)(.*)$/) ?? [];
  if (!number) return dispatch({ ...repoRoutes(hub, request), ...pullRoutes(hub, request) }, line);
  return hub.get(number) ? dispatch(issueRoutes(hub, request, hub.get(number)), `${method} ${rest}`) : notFound();
}
