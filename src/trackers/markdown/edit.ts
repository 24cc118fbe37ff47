import { printable } from "../../core/text.ts";
import type { Checkout, FileEdit } from "../../git/checkout-port.ts";
import type { Labels } from "../../model/prd.ts";
import { alreadySaid, commentLines } from "../comments.ts";
import { parseDocument } from "../text/document.ts";
import type { TrackerEdit } from "../tracker.ts";
import { claimIn, type Status, type StatusReader, withStatus } from "./status.ts";
import { threadOf, withComment } from "./thread.ts";

const pathOf = ({ prd, slice }: TrackerEdit): string => (slice ?? prd).where;

const isRelease = ({ state }: TrackerEdit): boolean => state === "unscheduled" || state === "released";

function commented(text: string, edit: TrackerEdit): string {
  if (!edit.comment) return text;
  const doc = parseDocument(text);
  const comment = printable(edit.comment);
  return alreadySaid(threadOf(doc), comment) ? text : withComment(doc, commentLines({ ...edit, comment }));
}

/** Turns tracker edits into one edit for each file. */
export function fileEditor(checkout: Pick<Checkout, "history">, labels: Labels, statusOf: StatusReader) {
  /** The value before the claim, as it was written. */
  async function earlierValue(path: string): Promise<string> {
    for (const text of await checkout.history(path)) {
      const status = statusOf(parseDocument(text));
      if (!claimIn(status)) return status?.word ?? labels.tracking;
    }
    return labels.tracking;
  }

  function newValue({ state }: TrackerEdit, status: Status | undefined, earlier: string): string | undefined {
    if (!state || status?.roles.includes("closed")) return undefined;
    if (state === "unscheduled") return claimIn(status) === "scheduled" ? earlier : undefined;
    if (state === "released") return claimIn(status) && earlier;
    if (state === "scheduled" && claimIn(status)) return undefined;
    return status?.roles.includes(state) ? undefined : labels[state];
  }

  function applied(text: string, edit: TrackerEdit, earlier: string): string {
    const doc = parseDocument(text);
    const status = statusOf(doc);
    const value = newValue(edit, status, earlier);
    return commented(value ? withStatus(doc, status, value) : text, edit);
  }

  return (edits: TrackerEdit[]): Promise<FileEdit[]> =>
    Promise.all(
      [...new Set(edits.map(pathOf))].map(async (path) => {
        const own = edits.filter((edit) => pathOf(edit) === path);
        const earlier = own.some(isRelease) ? await earlierValue(path) : labels.tracking;
        return { path, edit: (text: string) => own.reduce((result, edit) => applied(result, edit, earlier), text) };
      }),
    );
}
