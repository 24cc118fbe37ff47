import { sentence, shellWord } from "../core/text.ts";
import { routineUrl } from "../runners/routines/routines.ts";
import { type Booking, isReleased } from "./bookings.ts";
import { straysOf } from "./desired.ts";
import type { Existing } from "./existing.ts";

function bookingNote(
  { standing, entry }: Booking,
  listed: boolean,
  existing: Existing,
  now: number,
): string | undefined {
  const { id } = entry;
  if (standing === "teammate") return `${id} is a teammate's booking. afk leaves it alone.`;
  if (entry.phase === "broken") return `${id} is left alone: ${entry.path} cannot be read (${entry.problem}).`;
  if (standing === "frozen") {
    if (isReleased(entry))
      return listed ? `${id} has had its slot. afk release ${shellWord(id)} lets it have another tonight.` : undefined;
    if (entry.phase !== "scheduled")
      return `${id} is frozen: its worker has started, so the file no longer changes it.`;
    if ((entry.slot ?? now) < now) return `${id} is frozen: its slot has passed. afk status shows what became of it.`;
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
export function notesOn(existing: Existing, bookings: Map<string, Booking>, ids: string[], now: number): string[] {
  const notes = [...bookings].flatMap(([id, booking]) => bookingNote(booking, ids.includes(id), existing, now) ?? []);
  for (const { id, night, phase, reconciled } of existing.entries) {
    if (phase !== "handed-back" || reconciled || bookings.has(id) || !ids.includes(id)) continue;
    notes.push(
      `${id} ran in the night of ${night}, and booking it again drops that result from afk status. Run afk reconcile first.`,
    );
  }
  if (existing.account?.cutShort) {
    notes.push(
      "The service's list of routines was cut short, so a worker of another repo may be closer than two hours.",
    );
  }
  return notes;
}

/** afk changes no routine that the ledger does not know, but a second worker for a booked PRD is worth a word. */
export const strayNotes = (booked: string[], repoUrl: string, existing: Existing): string[] =>
  booked.flatMap((id) =>
    straysOf(id, repoUrl, existing).map(
      (stray) => `${id} has a second armed routine, which afk did not make. Switch it off at ${routineUrl(stray.id)}`,
    ),
  );
