// What afk writes to the ledger. An edit changes only the lines that it is about.
import { oneLine } from "../core/text.ts";
import type { FileChange } from "../git/checkout-port.ts";
import type { Entry } from "../model/entry.ts";
import { fieldOf, indentOf, linesOf, readFields } from "./fields.ts";
import { BOOKING_KEYS, bookingIn, claimIn, ledgerPath, MANIFEST, titleIn } from "./format.ts";
import type { LedgerState } from "./ledger.ts";
import { type Booked, withoutRow, withRows } from "./manifest.ts";

type Texts = Pick<LedgerState, "entries" | "manifests">;

const titleLine = ({ id, title }: Booked): string => `PRD: ${id} — ${oneLine(title)}`;

const bookingLine = ({ trigger, slot, url = "-" }: Booked): string =>
  `trigger: ${trigger}   slot: ${slot}   routine: ${url}`;

const newEntry = (booking: Booked): string => `${titleLine(booking)}
${bookingLine(booking)}
claim: scheduled
outcome: pending
pr: -
slices-closed: -
run-ts: -
reconciled: -
`;

/** Puts `line` in place of the fields with these keys, or at the end where there is none. */
function withLine(text: string, keys: string[], line: string): string {
  const lines = linesOf(text);
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const fields = readFields(text).filter(({ key }) => keys.includes(key));
  const last = fields.at(-1);
  if (!last) return `${text}${text === "" || text.endsWith("\n") ? "" : eol}${line}${eol}`;
  const old = lines[last.line] ?? "";
  for (const field of fields) lines[field.line] = "";
  lines[last.line] = old.slice(0, indentOf(old)) + line + (old.match(/\r?\n$/)?.[0] ?? "");
  return lines.join("");
}

function rebooked(entry: Entry, booking: Booked): string {
  const fields = readFields(entry.text);
  const { trigger, slot } = bookingIn(fields);
  let text = entry.text;
  if (titleIn(fields) !== oneLine(booking.title)) text = withLine(text, ["prd"], titleLine(booking));
  if (trigger !== booking.trigger || slot !== Date.parse(booking.slot))
    text = withLine(text, BOOKING_KEYS, bookingLine(booking));
  if (claimIn(fieldOf(fields, "claim")) !== "scheduled") text = withLine(text, ["claim"], "claim: scheduled");
  return entry.reconciled ? withLine(text, ["reconciled"], "reconciled: -") : text;
}

const changed = (path: string, before: string | undefined, after: string): FileChange[] =>
  after === (before ?? "") ? [] : [{ path, before, after }];

/** Books or moves these PRDs: an entry each, and their rows. */
export function placeEntries(state: Texts, night: string, bookings: Booked[]): FileChange[] {
  if (bookings.length === 0) return [];
  const entries = bookings.flatMap((booking) => {
    const entry = state.entries.find((other) => other.night === night && other.id === booking.id);
    const text = entry && entry.phase !== "broken" ? rebooked(entry, booking) : newEntry(booking);
    return changed(ledgerPath(night, booking.id), entry?.text, text);
  });
  const manifest = state.manifests.get(night);
  return [...entries, ...changed(ledgerPath(night, MANIFEST), manifest, withRows(manifest ?? "", bookings))];
}

/** A claim that a worker has set stays as it is, and so does an earlier stamp. */
export function releaseEntry(state: Texts, entry: Entry, options: { stamp?: string; dropRow: boolean }): FileChange[] {
  let text = entry.text;
  if (claimIn(fieldOf(readFields(text), "claim")) === "scheduled") text = withLine(text, ["claim"], "claim: tracking");
  if (options.stamp && !entry.reconciled) text = withLine(text, ["reconciled"], `reconciled: ${options.stamp}`);
  const manifest = state.manifests.get(entry.night);
  const rows = options.dropRow ? withoutRow(manifest ?? "", entry.id) : (manifest ?? "");
  return [...changed(entry.path, entry.text, text), ...changed(ledgerPath(entry.night, MANIFEST), manifest, rows)];
}
