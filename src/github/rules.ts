// The repo's rulesets, as far as they tell before a push that origin would refuse it.
import { at, textAt } from "../core/json.ts";
import { oneLine } from "../core/text.ts";
import type { Push, RuleAgainst } from "../model/pull.ts";
import type { GitHubApi } from "./api.ts";
import { tolerate } from "./errors.ts";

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
  try {
    if (!test || text === undefined || test(text, pattern) !== negate) return undefined;
  } catch {
    // GitHub's regular expressions have forms that JavaScript lacks, such as (?i).
    return undefined;
  }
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

export async function rulesAgainst({ client, repo, slug }: GitHubApi, push: Push): Promise<RuleAgainst[]> {
  const { repos } = client.rest;
  // A private repo on a free plan has no rulesets, and answers 403.
  const reply = await repos.getBranchRules({ ...repo, branch: push.branch, per_page: 100 }).catch(tolerate(403, 404));
  const found: RuleAgainst[] = [];
  for (const rule of Array.isArray(reply?.data) ? reply.data : []) {
    const demand = objectionOf(rule, push);
    if (!demand) continue;
    const id = Number(rule.ruleset_id);
    const ruleset = await repos.getRepoRuleset({ ...repo, ruleset_id: id }).catch(tolerate(403, 404));
    const mayBypass = /^(always|exempt)$/.test(ruleset?.data.current_user_can_bypass ?? "");
    if (!mayBypass) found.push({ demand, url: `https://github.com/${slug}/rules/${id}` });
  }
  return found;
}
