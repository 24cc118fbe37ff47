// Other people's words and an agent's, made harmless for a commit, a PR or a prompt.
import { oneLine } from "../core/text.ts";

/** Invisible, and enough to keep GitHub from seeing a mention or a reference. */
const JOINER = "\u2060";

const LIVE = [
  /@(?=\S)/,
  /#(?=[^\s#])/,
  /\bGH-/,
  /\/(?:issues|pull)\//,
  /<(?=!--)/,
  // The words that make CI skip a commit.
  /\[(?=(?:skip|no)[ -](?:ci|actions)\]|(?:ci|actions) skip\])/,
];
const ANY_LIVE = new RegExp(`(?:${LIVE.map(({ source }) => source).join("|")})(?!${JOINER})`, "gi");

/** It reads the same, but cannot close an issue, mention anyone or switch CI off. */
export const defused = (text: string): string => text.replace(ANY_LIVE, `$&${JOINER}`);

/** One line of Markdown with no link, image or HTML in it. Its code spans stay. */
export const inline = (text: string): string =>
  defused(oneLine(text))
    .split(/((?<!`)`[^`]+`(?!`))/)
    .map((part, index) => (index % 2 === 1 ? part : part.replace(/[\\`<>&[\]]/g, "\\$&")))
    .join("");

export const code = (text: string): string => `\`${defused(oneLine(text)).replaceAll("`", "'")}\``;

/** In a fence that is longer than any run of backticks in the text. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}text\n${text.trimEnd()}\n${fence}`;
}

/** The first few, and how many more there are. */
export function listed(items: string[], most = 10): string {
  const more = items.length > most ? [`and ${items.length - most} more`] : [];
  return [...items.slice(0, most), ...more].join(", ");
}
