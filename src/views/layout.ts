import wrapAnsi from "wrap-ansi";
import { printable } from "../core/text.ts";
import { unpainted } from "./style.ts";
import columns, { NARROW } from "./width.ts";

/**
 * What `wrap` keeps on one line, in order: a code span, a YAML map or list with its key, a command that ends the text,
 * a command's start with its flags, and a word.
 */
const UNIT =
  /`[^`]{1,200}`\S*|(?:[a-z]+:|-) (?:\{ [^{}]{1,60} \}|\[[^[\]]{1,60}\])\S*|(?<=: )(?:afk|git|gh) .{0,200}[^.]$|(?:afk|git|gh|claude) \S+(?: -{1,2}\w\S*| \d\S*)*|\S+/g;

const GAP = "  ";
const NARROWEST_TITLE = 22;
/** One long cell does not push every other row to the right. */
const WIDEST_PADDING = 24;

/** Prose is hard to read in longer lines than 100, however wide the terminal. */
export const screenWidth = (): number => Math.min(Math.max(process.stdout.columns || 80, 40), 100);

export const widthOf = (text: string): number => (NARROW.test(text) ? text.length : columns(unpainted(text)));

export const pad = (text: string, width: number): string => text + " ".repeat(Math.max(0, width - widthOf(text)));

/** Unpainted text, cut to the width with an ellipsis. */
export function truncate(text: string, width: number): string {
  // Enough for any real text, and it bounds the cost of measuring.
  const start = text.slice(0, width * 16);
  if (widthOf(start) <= width) return start;
  if (NARROW.test(start)) return `${start.slice(0, width - 1)}…`;
  const [fitting] = wrapAnsi(printable(start), width - 1, { hard: true, wordWrap: false, trim: false }).split("\n");
  return `${fitting}…`;
}

export const indent = (lines: string[], by = GAP): string[] => lines.map((line) => line && by + line);

export const linesOf = (text: string): string[] => text.trimEnd().split(/\r\n|\n|\r/);

/** Prose, broken between words. `first` starts the first line, and the others hang under its end. */
export function wrap(text: string, first = "", rest = " ".repeat(widthOf(first))): string[] {
  const width = screenWidth();
  const lines: string[] = [];
  for (const paragraph of linesOf(text)) {
    // An indented line is a list item or a command, laid out by whoever wrote it.
    const units = /^\s/.test(paragraph) ? [paragraph] : (paragraph.match(UNIT) ?? []);
    let line = (lines.length === 0 ? first : rest) + (units[0] ?? "");
    let used = widthOf(line);
    for (const unit of units.slice(1)) {
      const needed = widthOf(unit);
      if (used + 1 + needed > width) {
        lines.push(line);
        line = rest + unit;
        used = widthOf(rest) + needed;
      } else {
        line += ` ${unit}`;
        used += 1 + needed;
      }
    }
    lines.push(line.trimEnd());
  }
  return lines;
}

/** Somebody else's text, which may have long words or no spaces at all. Only a URL is left to overrun. */
export function quote(text: string, margin: string): string[] {
  const room = screenWidth() - widthOf(margin);
  return linesOf(unpainted(text)).flatMap((raw) => {
    const line = printable(raw.replaceAll("\t", "  ")).trimEnd();
    const hard = !/https?:\/\/\S{40}/.test(line);
    const parts = widthOf(line) <= room ? [line] : wrapAnsi(line, room, { hard }).split("\n");
    return parts.map((part) => (margin + part).trimEnd());
  });
}

/** A list of names, each with its text wrapped beside it. */
export function definitions(entries: string[][]): string[] {
  const width = Math.max(...entries.map(([name = ""]) => widthOf(name)));
  return entries.flatMap(([name = "", text = ""]) => wrap(text, GAP + pad(name, width) + GAP));
}

/** One line for each row, in columns. The `flexible` column is unpainted, and is cut so that the rows fit. */
export function table(rows: string[][], flexible: number, margin = ""): string[] {
  const screen = screenWidth();
  function sizeOf(row: string[], column: number): number {
    const cell = row[column] ?? "";
    if (column === flexible) return widthOf(cell.slice(0, screen * 4));
    return column === row.length - 1 ? widthOf(cell) : Math.min(widthOf(cell), WIDEST_PADDING);
  }
  const longest = rows.reduce((most, row) => (row.length > most.length ? row : most), []);
  const widths = longest.map((_, column) => rows.reduce((most, row) => Math.max(most, sizeOf(row, column)), 0));
  const others = widths.reduce(
    (sum, width, column) => (column === flexible || !width ? sum : sum + width + GAP.length),
    0,
  );
  const room = Math.max(NARROWEST_TITLE, screen - widthOf(margin) - others);
  widths[flexible] = Math.min(widths[flexible] ?? 0, room);

  function cellOf(text: string, column: number): string {
    const width = widths[column] ?? 0;
    return width ? pad(column === flexible ? truncate(text, width) : text, width) + GAP : "";
  }
  return rows.map((row) => (margin + row.map(cellOf).join("")).trimEnd());
}

export interface DetailedRow {
  cells: string[];
  /** The lines that follow it, outside the columns. */
  beneath: string[];
}

/** Each row of the `table`, with its own lines beneath it. */
export function detailedRows(rows: DetailedRow[], flexible: number, margin = ""): string[][] {
  const cells = rows.map((row) => row.cells);
  return table(cells, flexible, margin).map((line, index) => [line, ...(rows[index]?.beneath ?? [])]);
}

/** The blocks that have lines, with an empty line between them. */
export const sections = (...blocks: string[][]): string[] => separated(blocks);

/** As `sections`, for a list that may be too long to spread into arguments. */
export const separated = (blocks: string[][]): string[] =>
  blocks.filter(({ length }) => length > 0).flatMap((block, index) => (index > 0 ? ["", ...block] : block));
