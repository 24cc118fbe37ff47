import type { Doc, Line } from "./document.ts";

export interface Table {
  /** Empty where the table has no rule under its first row. */
  header: string[];
  rows: string[][];
  last: Line;
}

const MAX_COLUMNS = 12;
const MAX_CELL = 300;

function cellsOf({ text }: Line): string[] {
  const inner = text
    .trim()
    .replace(/^\|/, "")
    .replace(/(?<!\\)\|$/, "");
  return inner.split(/(?<!\\)\|/, MAX_COLUMNS).map((cell) => cell.trim().slice(0, MAX_CELL).replaceAll("\\|", "|"));
}

const isRule = (cells: string[] | undefined): boolean => cells?.every((cell) => /^:?-+:?$/.test(cell)) ?? false;

/** The tables outside code. */
export function tablesOf(doc: Doc): Table[] {
  const runs: { rows: string[][]; last: Line }[] = [];
  doc.lines.forEach((line, index) => {
    if (line.kind !== "text" || line.level || !line.text.includes("|")) return;
    const run = runs.at(-1);
    if (run && run.last === doc.lines[index - 1]) {
      run.rows.push(cellsOf(line));
      run.last = line;
    } else {
      runs.push({ rows: [cellsOf(line)], last: line });
    }
  });
  return runs.flatMap(({ rows, last }) => {
    if (isRule(rows[1])) return [{ header: rows[0] ?? [], rows: rows.slice(2), last }];
    return last.text.trimStart().startsWith("|") ? [{ header: [], rows, last }] : [];
  });
}
