// Fingerprints, which tell whether a person has changed a PRD or a slice.
import type { Prd, Slice } from "./prd.ts";

/** The lines that afk and its skills write with no marker: in files, for `/afk-worker`, and up to release 0.2. */
const FIXED_LINES = [
  /The run of \d{4}-\d\d-\d\d (?:left no result|was cancelled|is done|halted)\b/,
  /Scheduled for \d\S+ via /,
  /Scheduling failed, /,
  /(?:Booking c|C)ancelled.{0,200} claim released/,
  /Claim released on \S+ with afk release/,
  /Answered with afk answer, for the run of /,
  /.{0,200}\bvia \/afk-/,
];
/** The wider pattern that the fingerprints of 0.2 left out. It also fits a person's "safe to run with afk". */
const LOOSE_LINE =
  /The run of \d{4}-|Scheduled for \d|Scheduling failed, |(?:Booking c|C)ancelled.{0,200} claim released|.{0,200}\b(?:with|via) \/?afk\b/;

/** Takes out each such line, alone or as a list item, with the report that it quotes in a code fence. */
function remover(...lines: RegExp[]): (text: string) => string {
  const quote = /(?:\n\n *(`{3,})text\n[\s\S]*?(?:\n *\1$|(?![\s\S])))?/.source;
  const comment = new RegExp(`^(?:- )?(?:${lines.map(({ source }) => source).join("|")}).*${quote}`, "gm");
  return (text) => text.replace(/\r\n?/g, "\n").replace(comment, "");
}

export const withoutOwnComments = remover(...FIXED_LINES);
export const withoutLooseLines = remover(LOOSE_LINE);

function hashOf(text: string): string {
  // FNV-1a, 64 bits.
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(text.replace(/\s+/g, " ").trim()))
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16).padStart(16, "0");
}

/**
 * Changes when a person edits the slice or comments on it. Its state, afk's comments and white space do not count.
 * Its first 16 digits are all that 0.2 stored, and the rest covers the lines that 0.2 left out by mistake.
 */
export function fingerprintOf(slice: Pick<Slice, "title" | "text" | "stateSpan" | "wording">): string {
  const { title, stateSpan, wording: text = slice.text } = slice;
  const stateless = stateSpan ? text.slice(0, stateSpan.start) + text.slice(stateSpan.end) : text;
  const written = withoutLooseLines(stateless).replace(/^## Comments$/gm, "");
  const lines = withoutOwnComments(slice.text).split("\n");
  const missed = lines.filter((line) => withoutLooseLines(line) !== line).join(" ");
  return hashOf(`${title} ${written}`) + hashOf(missed.replace(/\[[ xX]\]/g, "")).slice(-4);
}

export const hasFingerprint = (slice: Slice, stored: string): boolean => fingerprintOf(slice).startsWith(stored);

/** What follows the `##` of the section that holds a file's thread. */
export const COMMENTS_TITLE = /^\W{0,12}(?:\d+\W+)?(?:comments|评论|評論)[\s*_:：#]*(?:$|[(（])/i;

/** A field such as `Labels: api`, with the list that may follow it in front matter. A box is never one. */
const STATE_FIELD = /^(?!.{0,9}\[ ?\])[^\w\n]*(?:status|labels?|triage)[^\w\n]*:(?:[ \r]*(?:\n *- (?!\[).*\r?)+|.*)/gim;

/**
 * The start of a heading of level 1 or 2, or a whole code fence, in which such a line is no heading. An unclosed fence
 * is searched for once for each of its marks, so their number is bounded.
 */
const HEADING_OR_FENCE = /^(?=##? )|^ *(`{3,80}|~{3,80})[\s\S]*?^ *\1/gm;

function sectionsOf(text: string): string[] {
  const starts = [...text.matchAll(HEADING_OR_FENCE)].flatMap(({ 1: fence, index }) => (fence ? [] : index));
  return [0, ...starts].map((start, at) => text.slice(start, starts[at]));
}

/** A fingerprint that stays the same after a ticked box, a new state or a comment. */
export function wordingOf(of: Pick<Slice, "title" | "text" | "wording" | "stateSpan" | "bodyLength">): string {
  const { title, wording: text = of.text, stateSpan: { start = 0, end = 0 } = {}, bodyLength } = of;
  const body = (text.slice(0, start) + text.slice(end)).trimStart().slice(0, bodyLength);
  const sections = sectionsOf(body).map((section) => {
    const heading = section.match(/^## (.*)/)?.[1];
    // Under a heading, `Status: 404 for an unknown id` is part of what is asked.
    if (heading === undefined) return section.replace(STATE_FIELD, "");
    return COMMENTS_TITLE.test(heading) ? "" : section;
  });
  return fingerprintOf({ title, text: sections.join("").replace(/\[[ xX]\]/g, "") });
}

/**
 * Neither a new state is a rewrite, nor the `Status:` line that a claim adds to a file with none. Nor is one more file,
 * such as a steering file, among those that a spec's text lists to be read.
 */
export function wordingOfPrd({ title, text, stateSpan, bodyLength, documents = [] }: Prd): string {
  const stateless = stateSpan ? `${text.slice(0, stateSpan.start)}state${text.slice(stateSpan.end)}` : text;
  const isWording = (line: string) => !/^Status: state\b/.test(line) && !documents.some((path) => line === `- ${path}`);
  return wordingOf({ title, bodyLength, text: stateless.split("\n").filter(isWording).join("\n") });
}
