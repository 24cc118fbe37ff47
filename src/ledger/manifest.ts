// `_scheduled.md`: one row for each booking of a night.
import { oneLine } from "../core/text.ts";
import { parseInstant } from "../core/time.ts";
import type { Assignment, Fingerprints, RunnerTerms } from "../model/entry.ts";
import { linesOf } from "./fields.ts";

export interface Booked extends RunnerTerms {
  id: string;
  title: string;
  slot: string;
  trigger: string;
  /** Where a person can see the trigger. A local one has no page. */
  url?: string;
  /** Only afk's own workers get an assignment and fingerprints. */
  assignment?: Assignment;
  fingerprints?: Fingerprints;
}

export interface ManifestRow {
  text: string;
  /** Undefined for a line that is no row. */
  id?: string;
  title?: string;
  slot?: number;
  trigger?: string;
}

function readRow(line: string): ManifestRow {
  const text = line.endsWith("\n") ? line : `${line}\n`;
  const cells = line.split("·").map((cell) => cell.trim());
  if (cells.length < 2) return { text };
  // From the right, because another writer may leave a `·` or a time in the title.
  const at = cells.findLastIndex((cell, index) => index > 0 && parseInstant(cell) !== undefined);
  const id = cells[0]?.replace(/^[-*] +/, "");
  if (at < 0) return { text, id, title: cells[1] };
  const trigger = cells[at + 1]?.match(/\w[\w-]*/)?.[0];
  return { text, id, title: cells.slice(1, at).join(" · "), slot: parseInstant(cells[at]), trigger };
}

export const readRows = (manifest: string): ManifestRow[] => linesOf(manifest).map(readRow);

const textOf = (rows: ManifestRow[]): string => rows.map(({ text }) => text).join("");

export function withoutRow(manifest: string, id: string): string {
  const rows = readRows(manifest);
  return rows.some((row) => row.id === id) ? textOf(rows.filter((row) => row.id !== id)) : manifest;
}

/** Rows end up in slot order, below any lines that have no slot. */
export function withRows(manifest: string, bookings: Booked[]): string {
  const kept = readRows(manifest).filter((row) => !bookings.some(({ id }) => id === row.id));
  const added = bookings.map(({ id, title, slot, trigger, url = "-" }) =>
    readRow([id, oneLine(title).replaceAll("·", "-"), slot, trigger, url].join(" · ")),
  );
  return textOf([...kept, ...added].sort((a, b) => (a.slot ?? 0) - (b.slot ?? 0)));
}
