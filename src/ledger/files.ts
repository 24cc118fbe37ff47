// The texts of the ledger's files at one commit. A halt report of any size costs little memory.
import { cutToBytes } from "../core/text.ts";
import { type Blob, lostBlob, readEnds } from "../git/blobs.ts";
import type { Git } from "../git/git.ts";
import { listTree, SUBMODULE } from "../git/objects.ts";
import { REPORT_BYTES } from "../model/entry.ts";
import { fieldOf, readFields } from "./fields.ts";
import { LEDGER_FOLDER, type LedgerFile, placeOf } from "./format.ts";
import { withValues } from "./rewrite.ts";
import { asReport, blockIn } from "./values.ts";

/** How much is read at each end of a file. Every field stands before or after the report. */
const KEPT_BYTES = 1024 * 1024;
/** Stands between a file's start and its end. The end begins in mid-line, and so indented it is not taken for a field. */
const SEAM = `\n${" ".repeat(16)}`;

/** A huge entry reads as one with its report cut, which is also what the next edit writes. */
function textOf({ size, bytes, end }: Blob): string {
  if (!end) return bytes.toString();
  const text = `${bytes}${SEAM}${end}`;
  const report = blockIn(fieldOf(readFields(text), "rca"));
  if (!report) return text;
  // The line that marks the cut also counts what was never read, and has room left for the longer number.
  const unread = size - bytes.length - end.length;
  const cut = cutToBytes(report, REPORT_BYTES - 16).replace(
    /(?<=^\[\.\.\. )\d+/m,
    (count) => `${Number(count) + unread}`,
  );
  return withValues(text, { rca: asReport(cut) });
}

export async function readFiles(git: Git, tip: string): Promise<LedgerFile[]> {
  const files = (await listTree(git, tip, [LEDGER_FOLDER])).flatMap(({ path, mode, oid }) => {
    const place = placeOf(path);
    return place && mode !== SUBMODULE ? { path, place, oid } : [];
  });
  const blobs = await readEnds(git, files, KEPT_BYTES, ({ oid }) => oid);
  return files.map(({ path, place }, index) => {
    const blob = blobs[index];
    if (blob) return { path, place, text: textOf(blob) };
    throw lostBlob(path);
  });
}
