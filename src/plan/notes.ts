import { sentence, shellWord } from "../core/text.ts";
import { rulesFor, triggerName } from "../runners/registry.ts";
import { type Booking, isReleased } from "./bookings.ts";
import type { Existing } from "./existing.ts";
import { straysOf } from "./strays.ts";

function frozenNote({ entry }: Booking, listed: boolean, now: number): string | undefined {
  const { id } = entry;
  if (isReleased(entry))
    return listed ? `${id} has had its slot. afk release ${shellWord(id)} lets it have another tonight.` : undefined;
  if (entry.phase === "ended") return listed ? `${id} has run, so the file no longer changes it.` : undefined;
  if (entry.phase !== "scheduled") return `${id} is frozen: its worker has started, so the file no longer changes it.`;
  if ((entry.slot ?? now) < now) return `${id} is frozen: its slot has passed. afk status shows what became of it.`;
  const wayOut = listed ? "" : " afk destroy still cancels it until then.";
  return `${id} is frozen: its worker is about to start, so the file no longer changes it.${wayOut}`;
}

function bookingNote(booking: Booking, listed: boolean, existing: Existing, now: number): string | undefined {
  const { standing, entry } = booking;
  const { id } = entry;
  if (standing === "teammate") return `${id} is a teammate's booking. afk leaves it alone.`;
  if (entry.phase === "broken") return `${id} is left alone: ${entry.path} cannot be read (${entry.problem}).`;
  if (standing === "frozen") return frozenNote(booking, listed, now);
  if (!listed) return undefined;
  if (standing === "on-demand") return `${id} gets no slot, as afk run has taken it.`;
  const parent = existing.prds.find((prd) => prd.id === id);
  if (!parent) return `${id} stays booked, but this checkout does not have it. Pull, and plan again.`;
  const pull = entry.assignment?.todo.length ? undefined : existing.openPrs.get(id);
  if (pull) return `${id} stays booked, but its PR #${pull.number} is open. Take it out of the file to cancel it.`;
  const [problem] = parent.problems;
  return problem && `${id} stays booked, but: ${sentence(problem.message)} ${problem.fix}`;
}

/** What a person should know about the night that is not a change. `ids` are the PRDs that are to run. */
export function notesOn(existing: Existing, bookings: Map<string, Booking>, ids: string[], now: number): string[] {
  const notes = [...bookings].flatMap(([id, booking]) => bookingNote(booking, ids.includes(id), existing, now) ?? []);
  for (const { id, night, phase, reconciled } of existing.entries) {
    if (phase !== "handed-back" || reconciled || bookings.has(id) || !ids.includes(id)) continue;
    notes.push(
      `${id} ran in the night of ${night}, and booking it again drops that result from afk status. Run afk reconcile first.`,
    );
  }
  if (existing.account.cutShort) {
    notes.push(
      "The service's list of routines was cut short, so a worker of another repo may be closer than two hours.",
    );
  }
  return notes;
}

/** `apply` changes no trigger that the ledger does not know, but a second worker for a booked PRD is worth a word. */
export const strayNotes = (booked: string[], repoUrl: string, existing: Existing): string[] =>
  booked.flatMap((prd) =>
    straysOf(prd, repoUrl, existing).map(
      ({ id }) =>
        `${prd} has a second armed ${rulesFor(id).noun}, which is not in the ledger. Switch it off: ${triggerName(id)}`,
    ),
  );
