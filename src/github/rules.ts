// The repo's rulesets: why origin would refuse a push, and why a PR cannot be merged.

import { at, textAt } from "../core/json.ts";
import { memo } from "../core/memo.ts";
import { quietly } from "../core/quietly.ts";
import { oneLine } from "../core/text.ts";
import type { Pulls, Push, RuleAgainst } from "../model/pull.ts";
import type { GitHubApi } from "./api.ts";
import { tolerate } from "./errors.ts";
import { FULL_PAGES, understand } from "./replies.ts";

const OPERATORS: Record<string, [words: string, test: (text: string, pattern: string) => boolean]> = {
  starts_with: ["start with", (text, pattern) => text.startsWith(pattern)],
  ends_with: ["end with", (text, pattern) => text.endsWith(pattern)],
  contains: ["contain", (text, pattern) => text.includes(pattern)],
  regex: ["match", (text, pattern) => new RegExp(pattern).test(text)],
};

/** What a pattern rule asks of a text that breaks it. */
function demandOf(rule: unknown, subject: string, text: string | undefined): string | undefined {
  const [words, test] = OPERATORS[textAt(rule, "parameters", "operator") ?? ""] ?? [];
  const pattern = textAt(rule, "parameters", "pattern") ?? "";
  const negate = at(rule, "parameters", "negate") === true;
  // GitHub's regular expressions have forms that JavaScript lacks, such as (?i).
  const isBroken = test && text !== undefined && quietly(() => test(text, pattern) === negate);
  if (!isBroken) return undefined;
  return `${subject} must ${negate ? "not " : ""}${words} \`${oneLine(pattern)}\``;
}

function objectionOf(rule: unknown, { branch, isNew, isSigned, email }: Push): string | undefined {
  switch (textAt(rule, "type")) {
    case "creation":
      return isNew ? "it may not be created" : undefined;
    case "update":
      return "it may not be pushed to";
    case "pull_request":
    case "merge_queue":
      return "it may change only through a pull request";
    case "required_status_checks":
    case "required_deployments":
      return "a commit must pass checks before it is pushed there";
    case "required_signatures":
      return isSigned ? undefined : "its commits must be signed";
    case "branch_name_pattern":
      return demandOf(rule, "its name", branch);
    case "commit_author_email_pattern":
    case "committer_email_pattern":
      return demandOf(rule, "your git email", email);
    default:
      return undefined;
  }
}

async function branchRules({ client, repo }: GitHubApi, branch: string) {
  // A private repo on a free plan has no rulesets, and answers 403.
  const reply = await client.rest.repos.getBranchRules({ ...repo, ...FULL_PAGES, branch }).catch(tolerate(403, 404));
  return Array.isArray(reply?.data) ? reply.data : [];
}

export async function rulesAgainst(api: GitHubApi, push: Push): Promise<RuleAgainst[]> {
  const { client, repo, slug } = api;
  const found: RuleAgainst[] = [];
  for (const rule of await branchRules(api, push.branch)) {
    const demand = objectionOf(rule, push);
    if (!demand) continue;
    const id = Number(rule.ruleset_id);
    const ruleset = await client.rest.repos.getRepoRuleset({ ...repo, ruleset_id: id }).catch(tolerate(403, 404));
    const mayBypass = /^(always|exempt)$/.test(ruleset?.data.current_user_can_bypass ?? "");
    if (!mayBypass) found.push({ demand, url: `https://github.com/${slug}/rules/${id}` });
  }
  return found;
}

/** GitHub says only that a PR is `blocked`, so the cause is sought in the rules of its base. */
export function blockFinder(api: GitHubApi): Pulls["block"] {
  const rulesOf = memo((branch: string) => branchRules(api, branch));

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
