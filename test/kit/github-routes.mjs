// What the stand-in GitHub answers, in the shapes of the REST API.
const refuse = (status, message) => Response.json({ message }, { status });
const notFound = () => refuse(404, "Not Found");
const findLabel = (names, wanted) => names.find((name) => name.toLowerCase() === wanted.toLowerCase());
const named = (names) => names.map((name) => ({ name }));
const shaOf = (pull) => String(pull.number).padEnd(40, "f");
const isOpen = ({ state }) => state === "open";

const childrenOf = (hub, { number }) => [...hub.issues.values()].filter(({ parent }) => parent === number);
const blockersOf = (hub, { blockedBy }) => blockedBy.map((one) => (one.number ? one : hub.get(one)));
const commentJson = ({ body, at }) => ({ body, created_at: at });

function issueJson(hub, issue) {
  const { number, title, body, state, repo } = issue;
  const json = {
    ...{ number, title, body, state, labels: named(issue.labels), comments: issue.comments.length },
    created_at: issue.at,
    html_url: `https://github.com/${repo}/${issue.isPull ? "pull" : "issues"}/${number}`,
    repository_url: `${hub.url}/repos/${repo}`,
  };
  if (issue.isPull) {
    const head = { ref: issue.branch, sha: shaOf(issue) };
    return { ...json, head, pull_request: {}, merged_at: issue.merged ? issue.at : null };
  }
  if (!hub.summaries) return json;
  return {
    ...json,
    sub_issues_summary: { total: childrenOf(hub, issue).length },
    issue_dependencies_summary: { blocked_by: blockersOf(hub, issue).filter(isOpen).length },
  };
}

function page(url, items, toJson) {
  const size = Math.min(100, Number(url.searchParams.get("per_page") ?? 30));
  const number = Number(url.searchParams.get("page") ?? 1);
  const next = new URL(url);
  next.searchParams.set("page", number + 1);
  const headers = number * size < items.length ? { link: `<${next}>; rel="next"` } : {};
  return Response.json(items.slice((number - 1) * size, number * size).map(toJson), { headers });
}

function repoRoutes(hub, { url, input }) {
  const state = url.searchParams.get("state") ?? "open";
  const list = (keep) => {
    const found = [...hub.issues.values()].filter((one) => one.repo === hub.repo && keep(one));
    const wanted = found.filter((one) => state === "all" || one.state === state);
    wanted.sort((a, b) => b.at.localeCompare(a.at) || b.number - a.number);
    return page(url, wanted, (one) => issueJson(hub, one));
  };
  const pullAt = (sha) => [...hub.issues.values()].find((one) => one.isPull && shaOf(one) === sha);
  return {
    "GET ": () => {
      const headers = hub.scopes === undefined ? {} : { "x-oauth-scopes": hub.scopes };
      return Response.json({ private: hub.isPrivate, permissions: { push: hub.canWrite } }, { headers });
    },
    "GET /issues": () => list(() => true),
    "GET /pulls": () => list(({ isPull }) => isPull),
    "GET /labels/(.+)": (name) => (findLabel(hub.labels, name) ? Response.json({ name }) : notFound()),
    "POST /labels": () => {
      if (findLabel(hub.labels, input.name)) return refuse(422, "Validation Failed");
      hub.labels.push(input.name);
      return Response.json(input, { status: 201 });
    },
    "GET /commits/(\\w+)/check-runs": (sha) => {
      const runs = pullAt(sha).checks.map((conclusion) => ({ conclusion }));
      return Response.json({ total_count: runs.length, check_runs: runs });
    },
    "GET /commits/(\\w+)/status": (sha) => {
      const { status } = pullAt(sha);
      return Response.json({ state: status ?? "pending", total_count: status ? 1 : 0 });
    },
  };
}

function issueRoutes(hub, { url, input }, issue) {
  const issues = (found) => page(url, found, (one) => issueJson(hub, one));
  return {
    "GET ": () => Response.json(issueJson(hub, issue)),
    "GET /sub_issues": () => issues(childrenOf(hub, issue)),
    "GET /dependencies/blocked_by": () => issues(blockersOf(hub, issue)),
    "GET /comments": () => page(url, issue.comments, commentJson),
    "POST /comments": () => {
      hub.comment(issue.number, input.body);
      return Response.json(commentJson(issue.comments.at(-1)), { status: 201 });
    },
    "POST /labels": () => {
      // Stricter than GitHub, so that a test notices a label that was not created first.
      const defined = input.labels.map((name) => findLabel(hub.labels, name));
      if (defined.includes(undefined)) return refuse(422, "Label does not exist");
      issue.labels.push(...defined.filter((name) => !findLabel(issue.labels, name)));
      return Response.json(named(issue.labels));
    },
    "DELETE /labels/(.+)": (name) => {
      const found = findLabel(issue.labels, name);
      if (!found) return refuse(404, "Label does not exist");
      issue.labels = issue.labels.filter((other) => other !== found);
      return Response.json(named(issue.labels));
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
  const writes = !line.startsWith("GET");
  if (token && hub.token && token !== hub.token) return refuse(401, "Bad credentials");
  if (!token && hub.isPrivate) return notFound();
  if (!token && writes) return refuse(401, "Requires authentication");
  if (writes && !hub.canWrite) return refuse(403, "Resource not accessible by personal access token");
  const [, method, number, rest] = line.match(/^(\w+) \/issues\/(\d+)(.*)$/) ?? [];
  if (!number) return dispatch(repoRoutes(hub, request), line);
  return hub.get(number) ? dispatch(issueRoutes(hub, request, hub.get(number)), `${method} ${rest}`) : notFound();
}
