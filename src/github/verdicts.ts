// What reviewers and branch rules have decided about a PR.
import type { Pull, Verdicts } from "../model/pull.ts";
import type { GitHubApi } from "./api.ts";
import { checkNames } from "./checks.ts";
import { toComment, withoutStrangers } from "./comments.ts";
import { tolerate } from "./errors.ts";
import { asText, FULL_PAGES, readPages, understand } from "./replies.ts";

/** A reviewer's newest review of these kinds replaces their earlier ones. A mere comment does not. */
const DECISIVE = ["APPROVED", "CHANGES_REQUESTED", "DISMISSED"];

export const readVerdicts = (api: GitHubApi, number: number): Promise<Verdicts> =>
  understand(api, `the reviews of #${number}`, async () => {
    const { client, repo } = api;
    const pages = client.paginate.iterator(client.rest.pulls.listReviews, {
      ...repo,
      ...FULL_PAGES,
      pull_number: number,
    });
    const decisive = (await readPages(pages, (raw) => raw))
      .filter(({ state }) => DECISIVE.includes(state))
      .map((raw) => ({ ...toComment({ ...raw, created_at: asText(raw.submitted_at) }), state: raw.state }));
    const newest = await withoutStrangers(api, [...new Map(decisive.map((one) => [one.author.login, one])).values()]);
    return {
      approvals: newest.flatMap(({ state, author, createdAt }) =>
        state === "APPROVED" && !author.isBot ? createdAt : [],
      ),
      changesRequestedBy: newest.flatMap(({ state, author }) => (state === "CHANGES_REQUESTED" ? author.login : [])),
    };
  });

/** Only GraphQL tells whether classic branch protection wants a review. Where it does not answer, none is assumed. */
async function isReviewRequired({ client, repo }: GitHubApi, number: number): Promise<boolean> {
  const query = `query($owner: String!, $repo: String!, $number: Int!) {
    repository(owner: $owner, name: $repo) { pullRequest(number: $number) { reviewDecision } } }`;
  type Reply = { repository?: { pullRequest?: { reviewDecision?: string } } };
  const reply = await client.graphql<Reply>(query, { ...repo, number }).catch(() => undefined);
  return reply?.repository?.pullRequest?.reviewDecision === "REVIEW_REQUIRED";
}

/** GitHub says only that a PR is `blocked`, so the cause is sought in the rules of its base. */
export const readBlock = (api: GitHubApi, pull: Pull, mergeState: string | undefined, { approvals }: Verdicts) =>
  understand(api, `the rules of ${pull.base}`, async (): Promise<string | undefined> => {
    if (mergeState === "behind") return `it must be up to date with ${pull.base}`;
    if (mergeState !== "blocked") return undefined;
    const asked = api.client.rest.repos.getBranchRules({ ...api.repo, ...FULL_PAGES, branch: pull.base });
    const rules = (await asked.catch(tolerate(403, 404)))?.data ?? [];

    const required = rules.flatMap((rule) =>
      rule.type === "required_status_checks" ? (rule.parameters?.required_status_checks ?? []) : [],
    );
    const reported = required.length > 0 ? await checkNames(api, pull.sha) : [];
    const missing = required.find(({ context }) => !reported.includes(context));
    if (missing) return `the required check ${missing.context} has not run`;

    const wanted = rules.map(
      (rule) => (rule.type === "pull_request" && rule.parameters?.required_approving_review_count) || 0,
    );
    const awaitsApproval = Math.max(0, ...wanted) > approvals.length || (await isReviewRequired(api, pull.number));
    return awaitsApproval ? undefined : `a rule of ${pull.base} is not met`;
  });
