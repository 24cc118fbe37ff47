// The text of an entry that is booked, moved or repaired.
import { oneLine } from "../core/text.ts";
import { iso } from "../core/time.ts";
import type { Entry } from "../model/entry.ts";
import { asFingerprints, assignmentValues } from "./details.ts";
import { fieldOf, readFields } from "./fields.ts";
import { BOOKING_KEYS, bookingIn, claimIn, titleIn } from "./format.ts";
import type { Booked } from "./manifest.ts";
import { withLine, withValues } from "./rewrite.ts";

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

function rebooked(entry: Entry, booking: Booked): string {
  const fields = readFields(entry.text);
  const { trigger, slot } = bookingIn(fields);
  let text = entry.dismissed ? withValues(entry.text, { dismissed: undefined }) : entry.text;
  if (titleIn(fields) !== oneLine(booking.title)) text = withLine(text, ["prd"], titleLine(booking));
  if (trigger !== booking.trigger || slot !== Date.parse(booking.slot))
    text = withLine(text, BOOKING_KEYS, bookingLine(booking));
  if (claimIn(fieldOf(fields, "claim")) !== "scheduled") text = withValues(text, { claim: "scheduled" });
  return entry.reconciled ? withValues(text, { reconciled: "-" }) : text;
}

/** A new entry, or `entry` with only those lines changed that differ. */
export function bookedText(booking: Booked, entry: Entry | undefined): string {
  const { assignment, fingerprints, runner, closes } = booking;
  const text = entry ? rebooked(entry, booking) : newEntry(booking);
  if (!(assignment || fingerprints || entry?.assignment || entry?.fingerprints)) return text;
  return withValues(text, {
    ...assignmentValues(assignment),
    fingerprints: asFingerprints(fingerprints),
    runner,
    "window-closes": closes === undefined ? undefined : iso(closes),
  });
}
