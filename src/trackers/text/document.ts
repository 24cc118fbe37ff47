export interface Line {
  /** Without its line end or the BOM, and with plain spaces for a no-break one and for a colour code. */
  text: string;
  /** Its offset in the document's text. */
  start: number;
  /** `code` takes in the fences, and `meta` is front matter. */
  kind: "text" | "code" | "meta";
  /** Set for code between fences, and not for indented code. */
  isFenced?: boolean;
  /** The heading's level, or 0. */
  level: number;
}

/** Lines with their offsets, so that an edit can splice the text and leave every other byte alone. */
export interface Doc {
  text: string;
  lines: Line[];
  hasHtmlComment: boolean;
  /** What would close a code block that runs to the end of the text. */
  openFence?: string;
}

interface Fence {
  marks: string;
  indent: number;
  quoted: boolean;
}

export const LIST_ITEM = /^[ \t]*(?:[-*+•]|[1-9]\d{0,3}[.)])[ \t]+/;
const FENCE = /^([ \t>]*(?:(?:[-*+]|\d{1,4}[.)]) +)?)(`{3,}|~{3,})/;
const ESCAPE = "\x1b";
const COLOURS = new RegExp(`(?:${ESCAPE}\\[[\\d;]{0,40}[mK])+`, "g");
const FENCED: Partial<Line> = { kind: "code", isFenced: true };
const INDENTED = /^(?: {4}|\t)/;

export const isBlank = (line: Line | undefined): boolean => !line?.text.trim();

export const endOf = (line: Line): number => line.start + line.text.length;

export const lineEnd = (doc: Doc): string => doc.text.match(/\r\n|\r|\n/)?.[0] ?? "\n";

/** For text pasted from a terminal: drops the colour codes at a line's ends, and turns the others into spaces. */
function withoutColours(line: Line): Line {
  let { start } = line;
  const text = line.text.replace(COLOURS, (codes, at: number) => {
    if (at === 0) start += codes.length;
    return at === 0 || at + codes.length === line.text.length ? "" : " ".repeat(codes.length);
  });
  return { ...line, text, start };
}

function splitLines(text: string): Line[] {
  const lines: Line[] = [];
  // Each character is replaced by exactly one, so that the offsets also hold for the original text.
  const plain = text.replace(/[\u00a0\u202f\u3000]/g, " ").replace(/\r(?!\n)/g, "\n");
  let start = plain[0] === "\uFEFF" ? 1 : 0;
  while (start <= plain.length) {
    const next = plain.indexOf("\n", start);
    const end = next < 0 ? plain.length : next;
    const text = plain.slice(start, end > start && plain[end - 1] === "\r" ? end - 1 : end);
    lines.push({ text, start, kind: "text", level: 0 });
    start = end + 1;
  }
  return text.includes(ESCAPE) ? lines.map(withoutColours) : lines;
}

function markFrontMatter(lines: Line[]): void {
  if (lines[0]?.text.trimEnd() !== "---") return;
  const first = lines.find((line, index) => index > 0 && !line.text.startsWith("#"));
  if (!/^[\w-]+:/.test(first?.text ?? "")) return;
  const last = lines.findIndex((line, index) => index > 0 && line.text.trimEnd() === "---");
  for (const line of lines.slice(0, last + 1)) line.kind = "meta";
}

function opening(text: string): Fence | undefined {
  const match = FENCE.exec(text);
  if (!match) return undefined;
  const [whole, prefix = "", marks = ""] = match;
  const isInlineCode = marks.startsWith("`") && text.includes("`", whole.length);
  return isInlineCode ? undefined : { marks, indent: prefix.length, quoted: prefix.includes(">") };
}

function closes(text: string, fence: Fence): boolean {
  const [whole = "", prefix = "", marks = ""] = FENCE.exec(text) ?? [];
  const inSameBlock = prefix.length < fence.indent + 4 && (fence.quoted || prefix.trim() === "");
  return inSameBlock && marks.startsWith(fence.marks) && text.trimEnd() === whole;
}

/** 0 where the line is no heading. */
const headingLevel = (text: string): number => /^ {0,3}(#{1,6})(?:[ \t]|$)/.exec(text)?.[1]?.length ?? 0;

/** Three dashes are far more often a rule than an underline. */
const underlineLevel = (text: string): number => (/^={3,} *$/.test(text) ? 1 : /^-{4,} *$/.test(text) ? 2 : 0);

export function parseDocument(text: string): Doc {
  const lines = splitLines(text);
  markFrontMatter(lines);
  let fence: Fence | undefined;
  let inList = false;
  let inParagraph = false;
  /** The line before, where it began a paragraph. */
  let opener: Line | undefined;
  for (const line of lines) {
    const above = opener;
    opener = undefined;
    if (fence?.quoted && !line.text.trimStart().startsWith(">")) fence = undefined;
    if (fence) {
      Object.assign(line, FENCED);
      if (closes(line.text, fence)) fence = undefined;
    } else if (line.kind === "meta" || isBlank(line)) {
      inParagraph = false;
    } else if (!inList && !inParagraph && INDENTED.test(line.text)) {
      line.kind = "code";
    } else {
      fence = opening(line.text);
      if (fence) Object.assign(line, FENCED);
      line.level = headingLevel(line.text);
      if (above) above.level = underlineLevel(line.text);
      inList = LIST_ITEM.test(line.text) || (inList && !line.level && (inParagraph || /^\s/.test(line.text)));
      if (!inParagraph && !inList && !fence && !line.level) opener = line;
      inParagraph = !fence && !line.level && !above?.level;
    }
  }
  return {
    text,
    lines,
    hasHtmlComment: text.includes("<!--"),
    openFence: fence && !fence.quoted ? " ".repeat(fence.indent) + fence.marks : undefined,
  };
}

/** The lines that are not code, as one text. */
export const prose = (lines: Line[]): string =>
  lines
    .filter((line) => line.kind !== "code")
    .map((line) => line.text)
    .join("\n");
