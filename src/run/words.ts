// Other people's words and an agent's, made harmless for a commit, a PR or a prompt. Every change is one that a reader
// can see, since an invisible character would spoil a name that they copy.
import { fencedForGitHub, oneLine } from "../core/text.ts";

const INVISIBLE = /[\u00AD\u200B\u2060-\u2064\uFEFF\u{E0000}-\u{E007F}]/gu;
const REFERENCE = String.raw`(?:(?:https?:\/\/)?[\w.-]{1,100}\/([\w.-]{1,100}\/[\w.-]{1,100})\/(?:issues|pull)\/|([\w.-]{1,100}\/[\w.-]{1,100})?#|\bGH-)(\d{1,10})\b`;
const CLOSING = new RegExp(
  String.raw`\b((?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)[\s:>*_\x60]{0,20})${REFERENCE}`,
  "gi",
);
const SKIPS_CI = /\[((?:skip|no)[ -](?:ci|actions)|(?:ci|actions) skip)\]/gi;
const MENTION = String.raw`(?<![A-Za-z\d])@[\w-]{1,100}(?:\/[\w.-]{0,100}\w)?`;
const LIVE = new RegExp(`${MENTION}|${REFERENCE}`, "gi");
const CODE_SPAN = /((?<!`)`[^`]+`(?!`))/;

const inWords = (repo: string | undefined, number: string): string => `${repo ? `${repo} ` : ""}issue ${number}`;

/** Disarms `Fixes #7`, `[skip ci]` and afk's markers, also within code: a squash makes the PR's body a commit's message. */
export const inert = (text: string): string =>
  text
    .replace(INVISIBLE, "")
    .replace(CLOSING, (_whole, verb, inUrl, named, number) => verb + inWords(inUrl ?? named, number))
    .replace(SKIPS_CI, "($1)")
    .replace(/\b(skip-checks):/gi, "$1")
    .replace(/<!--(?= ?\/?afk)/g, "<! --");

/** For plain text, as in a commit or a title. A scoped package keeps its name, in backticks. */
export function defused(text: string): string {
  const spelled = (live: string, inUrl?: string, named?: string, number?: string) =>
    number ? inWords(inUrl ?? named, number) : live.includes("/") ? `\`${live}\`` : live.slice(1);
  const outsideCode = (part: string, index: number) => (index % 2 === 1 ? part : part.replace(LIVE, spelled));
  return inert(text).replace(/.+/g, (line) => line.split(CODE_SPAN).map(outsideCode).join(""));
}

/** Links, images, HTML, entities and stray backticks become text. */
const asText = (text: string): string =>
  text
    .replace(/[\\`<]|(?<=<)!/g, "\\$&")
    .replace(/&(?=#|\w+;)/g, "&amp;")
    .replace(/\](?=[(:[])/g, "]\\");

/** Mentions and references become code, where GitHub leaves them alone. */
function markdownLine(line: string): string {
  let written = "";
  function addCode(span: string): void {
    // A span or a URL that touches this one would take its backtick, and a table would cut it at a bar.
    const gap = /`$|(?:https?:\/\/|www\.)\S*$/i.test(written.slice(-2000)) ? " " : "";
    written += gap + (span.includes("@") ? span.replaceAll("|", "\\|") : span);
  }
  for (const [index, part] of line.split(CODE_SPAN).entries()) {
    let at = 0;
    for (const live of index % 2 === 1 ? [] : part.matchAll(LIVE)) {
      written += asText(part.slice(at, live.index));
      addCode(`\`${live[0]}\``);
      at = live.index + live[0].length;
    }
    if (index % 2 === 1) addCode(part);
    else written += asText(part.slice(at));
  }
  return written;
}

/** One line of Markdown. Its code spans stay. */
export const inline = (text: string): string => markdownLine(inert(oneLine(text)));

export const code = (text: string): string => `\`${inert(oneLine(text)).replaceAll("`", "'")}\``;

export const codeBlock = (text: string, language?: string): string => fencedForGitHub(inert(text), language);

const FENCED = /^( *)(`{3,}|~{3,}) *([\w+-]*)[^\n`]*\n([\s\S]*?)(?:^ *\2[`~]* *$|(?![\s\S]))/gm;

/**
 * Markdown that keeps its lists and code. Each fence is written anew at the margin, so that GitHub cannot see its end
 * elsewhere. Lines for which `isTrusted` holds stay as they are.
 */
export function markdown(text: string, isTrusted: (line: string) => boolean = () => false): string {
  const whole = inert(text.replace(/\r\n?/g, "\n").replaceAll("\0", ""));
  const prose = (part: string) =>
    part.replace(/.+/g, (line) => (isTrusted(line) ? line : markdownLine(line).replace(/~(?=~~)/g, "\\~")));
  let [written, at] = ["", 0];
  for (const { 0: block, 1: indent, 3: language, 4: inside = "", index } of whole.matchAll(FENCED)) {
    written += prose(whole.slice(at, index)) + codeBlock(inside.replace(new RegExp(`^${indent}`, "gm"), ""), language);
    at = index + block.length;
  }
  return (written + prose(whole.slice(at))).trim();
}

/** The first few, and how many more there are. */
export function listed(items: string[], most = 10): string {
  const more = items.length > most ? [`and ${items.length - most} more`] : [];
  return [...items.slice(0, most), ...more].join(", ");
}
