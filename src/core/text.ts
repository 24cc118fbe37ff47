/** Control characters, line separators, and the marks that reorder what a terminal shows. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;

export const printable = (line: string): string => line.replace(UNPRINTABLE, " ");

export const oneLine = (text: string): string =>
  printable(text)
    .replace(/\s{2,}|[^\S ]/g, " ")
    .trim();

/** What is left of a name without case, accents, spacing and punctuation. */
export const fold = (text: string): string =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

export const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? "" : "s"}`;

/** One word of a POSIX command line. */
export const shellWord = (text: string): string =>
  /^[\w./:@%+=,-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

/** Joins the parts that are there, as in `joined(", ", [name, isDraft && "draft"])`. */
export const joined = (separator: string, parts: (string | false | null | undefined)[]): string =>
  parts.filter(Boolean).join(separator);

export const sentence = (text: string): string => (/[.!?:。！？：]$/.test(text) ? text : `${text}.`);

/** Lower-case words without accents, joined by hyphens, as in a branch name. */
export const slug = (text: string): string =>
  text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "")
    .normalize();

/** Markdown: the text in a fence that is longer than any run of backticks in it. */
export function fenced(text: string, language = "text"): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

const isContinuation = (byte: number | undefined): boolean => ((byte ?? 0) & 0xc0) === 0x80;

/** Cuts a text to at most so many bytes of UTF-8. Its start and its end stay, with a line between that says so. */
export function cutToBytes(text: string, limit: number): string {
  if (Buffer.byteLength(text) <= limit) return text;
  const bytes = Buffer.from(text);
  const notice = (left: number): string => `\n[... ${left} bytes cut ...]\n`;
  const room = limit - notice(bytes.length).length;

  let head = room < 0 ? Math.max(limit, 0) : Math.ceil(room / 2);
  while (isContinuation(bytes[head])) head--;
  if (room < 0) return bytes.toString("utf8", 0, head);

  let tail = bytes.length - (room - head);
  while (isContinuation(bytes[tail])) tail++;
  return bytes.toString("utf8", 0, head) + notice(tail - head) + bytes.toString("utf8", tail);
}

/** GitHub counts a fence's backticks only so far, so a longer run of them would end any fence. */
export const fencedForGitHub = (text: string, language?: string): string =>
  fenced(text.replace(/(`{80})`+/g, "$1"), language);

/** Text as a person typed it. Editors turn quotes into smart ones, which YAML takes as part of the value. */
export const unquoted = (text: string): string =>
  text
    .trim()
    .replace(/^["'“”„‘’]|["'“”‘’]$/g, "")
    .trim();

export function shortened(text: string, most: number): string {
  const line = oneLine(text);
  return line.length > most ? `${line.slice(0, most - 1).replace(/\p{Surrogate}$/u, "")}…` : line;
}

/** For a message. */
export const quoted = (text: string): string => `"${shortened(text, 60)}"`;
