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

export const sentence = (text: string): string => (/[.!?:]$/.test(text) ? text : `${text}.`);

/** Lower-case words without accents, joined by hyphens, as in a branch name. */
export const slug = (text: string): string =>
  text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "")
    .normalize();
