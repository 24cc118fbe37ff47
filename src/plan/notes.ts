import { sentence } from "../core/text.ts";
import type { Booking } from "./bookings.ts";
import type { Existing } from "./existing.ts";

function bookingNote({ standing, entry }: Booking, listed: boolean, existing: Existing): string | undefined {
  const { id } = entry;
  if (standing === "teammate") return `${id} is a teammate's booking. afk leaves it alone.`;
  if (entry.phase === "broken") return `${id} is left alone: ${entry.path} cannot be read (${entry.problem}).`;
  if (standing === "frozen") {
    if (entry.phase !== "scheduled")
      return `${id} is frozen: its worker has started, so the file no longer changes it.`;
    const wayOut = listed ? "" : " afk destroy still cancels it until then.";
    return `${id} is frozen: its worker is about to start, so the file no longer changes it.${wayOut}`;
  }
  if (!listed) return undefined;
  const parent = existing.prds.find((prd) => prd.id === id);
  const pull = existing.openPrs.get(id);
  const doubt =
    !parent || parent.role === "closed"
      ? "it is no longer open in the tracker"
      : pull && `its PR #${pull.number} is open`;
  if (doubt) return `${id} stays booked, but ${doubt}. Take it out of the file to cancel it.`;
  const [problem] = parent?.problems ?? [];
  return problem && `${id} stays booked, but: ${sentence(problem.message)} ${problem.fix}`;
}

/** What a person should know about the night that is not a change. */
export function notesOn(existing: Existing, bookings: Map<string, Booking>, ids: string[]): string[] {
  const notes = [...bookings].flatMap(([id, booking]) => bookingNote(booking, ids.includes(id), existing) ?? []);
  if (existing.account?.cutShort) {
    notes.push(
      "The service's list of routines was cut short, so a worker of another repo may be closer than two hours.",
    );
  }
  return notes;
}
