export interface Line {
  /** Without its line end or the BOM, and with a plain space for each no-break one. */
  text: string;
  /** Its offset in the document's text. */
  start: number;
  /** `code` takes in the fences, and `meta` is front matter. */
  kind: "text" | "code" | "meta";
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
const HEADING = /^ {0,3}#{1,6}(?:[ \t]|$)/;
const INDENTED = /^(?: {4}|\t)/;

export const isBlank = (line: Line | undefined): boolean => !line?.text || line.text.trim() === "";

export const endOf = (line: Line): number => line.start + line.text.length;

export const lineEnd = (doc: Doc): string => doc.text.match(/\r\n|\r|\n/)?.[0] ?? "\n";

function splitLines(text: string): Line[] {
  const lines: Line[] = [];
  const hasReturns = text.includes("\r");
  let start = text.startsWith("\uFEFF") ? 1 : 0;
  for (const content of text.slice(start).split(hasReturns ? /\r\n|\r|\n/ : "\n")) {
    lines.push({ text: content, start, kind: "text", level: 0 });
    start += content.length;
    start += hasReturns && text.startsWith("\r\n", start) ? 2 : 1;
  }
  return lines;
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

function headingLevel(text: string): number {
  const first = text.indexOf("#");
  let level = 1;
  while (text[first + level] === "#") level++;
  return level;
}

/** Three dashes are far more often a rule than an underline. */
const underlineLevel = (text: string): number => (/^={3,} *$/.test(text) ? 1 : /^-{4,} *$/.test(text) ? 2 : 0);

const startsWithLetter = (text: string): boolean => {
  const lower = text.charCodeAt(0) | 32;
  return lower >= 97 && lower <= 122;
};

export function parseDocument(text: string): Doc {
  // One character for one, so that offsets hold for the text as it was.
  const lines = splitLines(text.replace(/[\u00a0\u202f\u3000]/g, " "));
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
      line.kind = "code";
      if (closes(line.text, fence)) fence = undefined;
    } else if (line.kind === "meta" || isBlank(line)) {
      inParagraph = false;
    } else if (line.text[0] === "#" && HEADING.test(line.text)) {
      // This and the next branch take most lines, which are spared the patterns further down.
      line.level = headingLevel(line.text);
      inList = inParagraph = false;
    } else if (startsWithLetter(line.text)) {
      inList &&= inParagraph;
      if (!inParagraph) opener = line;
      inParagraph = true;
    } else if (!inList && !inParagraph && INDENTED.test(line.text)) {
      line.kind = "code";
    } else {
      fence = opening(line.text);
      if (fence) line.kind = "code";
      if (HEADING.test(line.text)) line.level = headingLevel(line.text);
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
