import { groupBy } from "../../../core/group.ts";
import { cutToBytes, printable } from "../../../core/text.ts";
import type { Checkout, FileEdit } from "../../../git/checkout-port.ts";
import { isOwnSlice, type Labels } from "../../../model/prd.ts";
import { alreadySaid, commentLines } from "../../comments.ts";
import { parseDocument } from "../../text/document.ts";
import type { TrackerEdit } from "../../tracker.ts";
import { claimIn, type FileStatus, type StatusReader, withoutStatus, withStatus } from "./status.ts";
import { threadOf, withComment } from "./thread.ts";

const pathOf = ({ prd, slice }: TrackerEdit): string => (slice ?? prd).where;

/** A comment's line, and the report that it quotes. */
const COMMENT_BYTES = 4 * 1024;
const QUOTE_BYTES = 64 * 1024;
/** A little under the size at which afk refuses to read a file. */
const FILE_BYTES = 5_000_000;

/** A file that is nearly full gets the comment without its report, or nothing. The ledger keeps the report. */
function commented(text: string, edit: TrackerEdit): string {
  if (!edit.comment) return text;
  const doc = parseDocument(text);
  const comment = printable(cutToBytes(edit.comment, COMMENT_BYTES));
  if (alreadySaid(threadOf(doc), comment)) return text;
  // With a NUL in it, git would take the file for a binary one.
  const report = edit.quote && cutToBytes(edit.quote, QUOTE_BYTES).replaceAll("\0", " ");
  const versions = [report, undefined].map((quote) => withComment(doc, commentLines({ ...edit, comment, quote })));
  return versions.find((version) => Buffer.byteLength(version) <= FILE_BYTES) ?? text;
}

const givesBack = ({ state, slice }: TrackerEdit): boolean =>
  state === "unscheduled" || state === "released" || (state === "ready-for-agent" && !slice);

/** Turns tracker edits into one edit for each file. */
export function fileEditor(checkout: Pick<Checkout, "history">, labels: Labels, statusOf: StatusReader) {
  /** The value before afk changed it, as it was written. Empty where the file had no status. */
  async function earlierValue(path: string, edits: TrackerEdit[]): Promise<string> {
    const isAnswered = edits.some(({ state }) => state === "ready-for-agent");
    for (const text of await checkout.history(path)) {
      const status = statusOf(parseDocument(text));
      if (!claimIn(status) && !(isAnswered && status?.isHold)) return status?.word ?? "";
    }
    // The history has no earlier value. A PRD that is its own slice can only have been ready.
    return edits.some(({ prd }) => isOwnSlice(prd)) ? labels["ready-for-agent"] : labels.tracking;
  }

  /** Undefined where the status stays. One that a person has closed or set aside changes only by an answer. */
  function newValue(
    { state, slice }: TrackerEdit,
    status: FileStatus | undefined,
    earlier: string,
  ): string | undefined {
    const claim = claimIn(status);
    if (state === "ready-for-agent") {
      if (!status?.roles.includes("needs-info")) return undefined;
      return slice ? labels["ready-for-agent"] : earlier;
    }
    if (!state || status?.isHold) return undefined;
    if (state === "unscheduled") return claim === "scheduled" ? earlier : undefined;
    if (state === "released") return claim && earlier;
    if (state === "scheduled" && (claim || (status && !status.isKnown))) return undefined;
    return status?.roles.includes(state) ? undefined : labels[state];
  }

  function restated(text: string, edit: TrackerEdit, earlier: string): string {
    const doc = parseDocument(text);
    const status = statusOf(doc);
    const value = newValue(edit, status, earlier);
    if (value === undefined) return text;
    return (
      (value === "" && status ? withoutStatus(doc, status) : undefined) ??
      withStatus(doc, status, value || labels.tracking)
    );
  }

  return (edits: TrackerEdit[]): Promise<FileEdit[]> =>
    Promise.all(
      [...groupBy(edits, pathOf)].map(async ([path, own]) => {
        const earlier = own.some(givesBack) ? await earlierValue(path, own) : labels.tracking;
        const apply = (text: string, edit: TrackerEdit) => commented(restated(text, edit, earlier), edit);
        return { path, edit: (text: string) => own.reduce(apply, text) };
      }),
    );
}
