// What the stand-in GitHub answers about pull requests and their checks.
import { commentJson, invalid, issueJson, listing, notFound, page, refuse } from "./github-json.mjs";
import { merges, tipsOf } from "./github-origin.mjs";

const NO_DRAFTS = "Draft pull requests are not supported in this repository.";

const checksOf = ({ number, checks }) =>
  checks.map((check, index) => ({
    ...{ id: number * 1000 + index, name: `check-${index + 1}`, workflow: 1 },
    ...(check instanceof Object ? check : { conclusion: check }),
  }));

const checkRunJson = ({ id, name, conclusion, summary = null, log }) => ({
  ...{ id, name, conclusion, output: { title: null, summary, text: null }, check_suite: { id } },
  app: log === undefined ? { id: 2, slug: "other-ci" } : { id: 1, slug: "github-actions" },
});

export function pullRoutes(hub, { url, input }) {
  let tips;
  const tipOf = (branch) => {
    tips ??= tipsOf(hub);
    return tips.get(branch);
  };
  const shaOf = (pull) => tipOf(pull.branch) ?? String(pull.number).padEnd(40, "f");
  const pullAt = (sha) => hub.pulls.findLast((pull) => shaOf(pull) === sha) ?? { checks: [] };
  const json = (pull) => ({
    ...issueJson(hub, pull),
    ...{ node_id: `PR_${pull.number}`, draft: pull.draft, merged_at: pull.merged ? (pull.mergedAt ?? pull.at) : null },
    head: { ref: pull.branch, sha: shaOf(pull), repo: { full_name: pull.fork ?? hub.repo } },
    base: { ref: pull.base, repo: { full_name: hub.repo } },
  });
  const on = (handle) => (number) => (hub.get(number)?.isPull ? handle(hub.get(number)) : notFound());
  const comments = (list) => page(url, list, (one) => commentJson(hub, one));

  return {
    "GET /pulls": () => {
      const head = url.searchParams.get("head")?.split(":").at(-1);
      return listing(hub, url, ({ isPull, branch }) => isPull && branch === (head ?? branch), json);
    },
    "POST /pulls": () => {
      const { head: branch, base, title, body, draft = false } = input;
      if (branch === base || (hub.origin && !(tipOf(branch) && tipOf(base)))) return invalid("No such branch");
      if (hub.pulls.some((pull) => pull.branch === branch && pull.state === "open" && !pull.fork))
        return invalid(`A pull request already exists for ${branch}.`);
      if (draft && !hub.allowsDrafts) return invalid(NO_DRAFTS);
      const number = Math.max(499, ...[...hub.issues.values()].map((one) => one.number)) + 1;
      const pull = hub.pull(number, title, { branch, base, body, draft, checks: hub.newChecks });
      return Response.json(json(pull), { status: 201 });
    },
    "GET /pulls/(\\d+)": on((pull) =>
      Response.json({
        ...json(pull),
        review_comments: pull.reviewComments.length,
        mergeable_state: pull.mergeState ?? "clean",
        mergeable: pull.mergeable === undefined ? merges(hub, pull) : pull.mergeable,
      }),
    ),
    "PATCH /pulls/(\\d+)": on((pull) => Response.json(json(Object.assign(pull, input)))),
    "GET /pulls/(\\d+)/reviews": on(({ reviews }) => comments(reviews)),
    "GET /pulls/(\\d+)/comments": on(({ reviewComments }) => comments(reviewComments)),
    "GET /rules/branches/.+": () => Response.json(hub.rules ?? []),
    "POST /graphql": () => {
      if (input.query.includes("reviewDecision")) {
        const { reviewDecision = null } = hub.get(input.variables.number);
        return Response.json({ data: { repository: { pullRequest: { reviewDecision } } } });
      }
      const draft = input.query.includes("convertPullRequestToDraft");
      if (draft && !hub.allowsDrafts) return Response.json({ errors: [{ message: NO_DRAFTS }] });
      hub.get(input.variables.id.replace("PR_", "")).draft = draft;
      return Response.json({ data: {} });
    },
    "GET /commits/(\\w+)/check-runs": (sha) => {
      if (!hub.showsCheckRuns) return refuse(403, "Resource not accessible by personal access token");
      const runs = checksOf(pullAt(sha)).map(checkRunJson).reverse();
      return Response.json({ total_count: runs.length, check_runs: runs });
    },
    "GET /commits/(\\w+)/status": (sha) => {
      const { status } = pullAt(sha);
      const statuses = status ? [{ context: "deploy", state: status, description: `The deploy is a ${status}` }] : [];
      return Response.json({ state: status ?? "pending", total_count: statuses.length, statuses });
    },
    "GET /actions/runs": () => {
      if (!hub.showsActions) return refuse(403, "Resource not accessible by personal access token");
      const checks = checksOf(pullAt(url.searchParams.get("head_sha"))).filter(({ log }) => log !== undefined);
      return Response.json({
        workflow_runs: checks.map((one) => ({
          id: one.id,
          name: `workflow-${one.workflow}`,
          conclusion: one.conclusion,
          check_suite_id: one.id,
          workflow_id: one.workflow,
        })),
      });
    },
    "GET /actions/runs/(\\d+)/jobs": (run) =>
      Response.json({ jobs: hub.pulls.flatMap(checksOf).filter(({ id }) => id === Number(run)) }),
    "GET /actions/jobs/(\\d+)/logs": (job) =>
      new Response(hub.pulls.flatMap(checksOf).find(({ id }) => id === Number(job)).log),
  };
}
