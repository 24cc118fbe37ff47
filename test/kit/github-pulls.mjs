// What the stand-in GitHub answers about pull requests and their checks.
import { answerGraphql, lineCommentId, NO_DRAFTS } from "./github-graphql.mjs";
import { commentJson, invalid, issueJson, listing, notFound, page, refuse } from "./github-json.mjs";
import { tipOf } from "./github-origin.mjs";
import { Reply } from "./reply.mjs";

const numbered = (checks, number) =>
  checks.map((check, index) => ({
    ...{ id: number * 1000 + index, name: `check-${index + 1}`, workflow: 1 },
    ...(check instanceof Object ? check : { conclusion: check }),
  }));

const checksOf = ({ number, checks }) => numbered(checks, number);

export function pullRoutes(hub, { url, input }) {
  const shaOf = (pull) => tipOf(hub, pull.branch) ?? String(pull.number).padEnd(40, "f");
  function ciOf(ref) {
    const pull = hub.pulls.findLast((one) => shaOf(one) === ref);
    const checks = hub.ci?.(tipOf(hub, ref.replace("refs/heads/", "")) ?? ref) ?? pull?.checks ?? hub.baseChecks;
    return { checks: numbered(checks, pull?.number ?? 0), status: pull?.status };
  }
  const json = (pull) => ({
    ...issueJson(hub, pull),
    ...{ node_id: `PR_${pull.number}`, draft: pull.draft, merged_at: pull.merged ? (pull.mergedAt ?? pull.at) : null },
    head: { ref: pull.branch, sha: shaOf(pull), repo: { full_name: pull.fork ?? hub.repo } },
    base: { ref: pull.base, repo: { full_name: hub.repo } },
  });
  const on = (handle) => (number) => (hub.get(number)?.isPull ? handle(hub.get(number)) : notFound());

  return {
    "GET /pulls": () => {
      const head = url.searchParams.get("head")?.split(":").at(-1);
      return listing(hub, url, ({ isPull, branch }) => isPull && branch === (head ?? branch), json);
    },
    "POST /pulls": () => {
      const { head: branch, base, title, body, draft = false } = input;
      if (branch === base || (hub.origin && !(tipOf(hub, branch) && tipOf(hub, base))))
        return invalid("No such branch");
      if (hub.pulls.some((pull) => pull.branch === branch && pull.state === "open" && !pull.fork))
        return invalid(`A pull request already exists for ${branch}.`);
      if (draft && !hub.allowsDrafts) return invalid(NO_DRAFTS);
      const number = Math.max(499, ...[...hub.issues.values()].map((one) => one.number)) + 1;
      const pull = hub.pull(number, title, { branch, base, body, draft, checks: hub.newChecks });
      return Reply.json(json(pull), { status: 201 });
    },
    "GET /pulls/(\\d+)": on((pull) => Reply.json(json(pull))),
    "PATCH /pulls/(\\d+)": on((pull) => Reply.json(json(Object.assign(pull, input)))),
    "GET /pulls/(\\d+)/comments": on(({ reviewComments }) => page(url, reviewComments, (one) => commentJson(hub, one))),
    "POST /pulls/(\\d+)/comments/\\d+/replies": on((pull) => {
      const to = Number(url.pathname.split("/").at(-2));
      if (!pull.reviewComments.some((_, index) => lineCommentId(pull, index) === to)) return notFound();
      return Reply.json({ id: hub.onLine(pull.number, input.body, { to, by: hub.login }) }, { status: 201 });
    }),
    "(?:QUERY|POST) /graphql": () => answerGraphql(hub, input, { shaOf, ciOf }),
    "GET /actions/runs": () => {
      if (!hub.showsActions) return refuse(403, "Resource not accessible by personal access token");
      const checks = ciOf(url.searchParams.get("head_sha")).checks.filter(({ log }) => log !== undefined);
      return Reply.json({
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
      Reply.json({ jobs: hub.pulls.flatMap(checksOf).filter(({ id }) => id === Number(run)) }),
    "GET /actions/jobs/(\\d+)/logs": (job) =>
      new Reply(hub.pulls.flatMap(checksOf).find(({ id }) => id === Number(job)).log),
  };
}
