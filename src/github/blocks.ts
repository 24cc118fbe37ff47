// GitHub says only that a PR is `blocked`, so the cause is sought in the rules of its base.
import { memo } from "../core/memo.ts";
import type { Pulls } from "../model/pull.ts";
import type { GitHubApi } from "./api.ts";
import { tolerate } from "./errors.ts";
import { FULL_PAGES, understand } from "./replies.ts";

export function blockFinder(api: GitHubApi): Pulls["block"] {
  const rulesOf = memo(async (branch: string) => {
    const asked = api.client.rest.repos.getBranchRules({ ...api.repo, ...FULL_PAGES, branch });
    return (await asked.catch(tolerate(403, 404)))?.data ?? [];
  });

  return ({ base }, { mergeState, checks, verdicts, isReviewRequired }) =>
    understand(api, `the rules of ${base}`, async () => {
      if (mergeState === "behind") return `it must be up to date with ${base}`;
      if (mergeState !== "blocked") return undefined;
      const rules = await rulesOf(base);
      const required = rules.flatMap((rule) =>
        rule.type === "required_status_checks" ? (rule.parameters?.required_status_checks ?? []) : [],
      );
      const missing = required.find(({ context }) => !checks.some(({ name }) => name === context));
      if (missing) return `the required check ${missing.context} has not run`;

      const wanted = rules.map(
        (rule) => (rule.type === "pull_request" && rule.parameters?.required_approving_review_count) || 0,
      );
      const awaitsApproval = isReviewRequired || Math.max(0, ...wanted) > verdicts.approvals.length;
      return awaitsApproval ? undefined : `a rule of ${base} is not met`;
    });
}
