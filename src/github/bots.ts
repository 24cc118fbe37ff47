// Review bots, and what people say to them.

/** Those whose findings count where afk.yaml has no `bots`. */
export const REVIEW_BOTS = [
  "chatgpt-codex-connector",
  "claude",
  "coderabbitai",
  "copilot-pull-request-reviewer",
  "cubic-dev-ai",
  "cursor",
  "ellipsis-dev",
  "gemini-code-assist",
  "github-advanced-security",
  "greptile-apps",
  "qodo-merge-pro",
  "sourcery-ai",
];

/** Apps that are called by another name than they write under, and common ones that review nothing. */
const CALL_NAMES = [
  "codex",
  "copilot",
  "gemini",
  "greptile",
  "greptileai",
  "dependabot",
  "renovate",
  "mergifyio",
  "bors",
];

/** REST writes an app as `name[bot]`, and GraphQL as `name`. */
export const botName = (login: string): string => login.toLowerCase().replace(/^@|\[bot\]$/g, "");

/** A slash command has one argument at most, so that "/login is broken" is none. */
const COMMAND = /^(?:\/[a-z][\w-]*(?: +\S+)?|bugbot run|cursor review|bors \S+)$/i;

/** Whether every line speaks to a bot. `bots` are more of those than the well-known ones. */
export function isForBots(text: string, bots: string[]): boolean {
  const known = [...REVIEW_BOTS, ...CALL_NAMES, ...bots];
  const lines = text.split("\n").flatMap((line) => line.trim() || []);
  return lines.every((line) => COMMAND.test(line) || known.includes(botName(line.match(/^@[\w-]+/)?.[0] ?? "")));
}
