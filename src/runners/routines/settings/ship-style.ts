import type { Diagnostic } from "../../../generated/schemas.ts";
import { SHIP_STYLE_DOC } from "../../../git/agent-docs.ts";
import { readChoice } from "../../../settings/docs/choice.ts";

export const PR_STYLE_HEADING = "# Ship style: pull request";

const STYLES = {
  pr: /\bprs?\b|\b(?:pull|merge)[ -]?requests?\b|拉取请求|合并请求/,
  direct: /\bdirect(?:ly)?\b|\bstraight (?:on)?to\b|\btrunk\b|\bpush(?:es|ed)? to (?:main|master)\b|直接|直推/,
};

export function shipStyleProblems(text: string): Diagnostic[] {
  const { answer, source } = readChoice(SHIP_STYLE_DOC, text, STYLES);
  if (answer === "pr") return [];
  return [
    {
      summary: `${SHIP_STYLE_DOC} ${answer ? "says direct push, not PR-style" : "does not say PR-style"}`,
      detail: "/afk-worker refuses a repo that does not ship through pull requests.",
      fix: `If this one does, begin the file with "${PR_STYLE_HEADING}". If not, use afk setup --worker builtin.`,
      source,
    },
  ];
}
