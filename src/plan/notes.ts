import { groupBy } from "../core/group.ts";
import { sentence, shellWord } from "../core/text.ts";
import { triggerName } from "../runners/index.ts";
import { type Booking, isReleased } from "./bookings.ts";
import type { Existing } from "./existing.ts";
import type { PlanContext } from "./job.ts";
import type { SelectionScope } from "./scope.ts";
import { startsWithoutEntry, unrecordedOf } from "./unrecorded.ts";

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

function laterNotes(later: Booking[]): string[] {
  return [...groupBy(later, ({ entry }) => entry.night)].map(([night, bookings]) => {
    const ids = bookings.map(({ entry }) => entry.id);
    return `Booked for ${night}, which this file does not cover: ${ids.join(", ")}. To cancel: afk destroy --night ${night}`;
  });
}

/** `apply` changes no trigger that the ledger does not know, but it names one that would run a booked PRD again. */
const secondTriggerNotes = (booked: string[], { existing, target }: PlanContext): string[] =>
  booked.flatMap((prd) =>
    unrecordedOf(prd, target.repoUrl, existing)
      .filter(startsWithoutEntry)
      .map(
        ({ id }) => `${prd} has a second armed routine, which is not in the ledger. Switch it off: ${triggerName(id)}`,
      ),
  );

const CUT_SHORT =
  "The service's list of routines was cut short, so a worker of another repo may be closer than two hours.";

/** What a person should know about the nights that is not a change. `listed` are the file's PRDs. */
export function notesOn({ bookings, held, later }: SelectionScope, listed: string[], context: PlanContext): string[] {
  const { existing, now } = context;
  const wanted = listed.filter((prd) => !held.has(prd));
  return [
    ...[...held].flatMap(([prd, state]) => (listed.includes(prd) ? `${prd} gets no slot, as it is now ${state}.` : [])),
    ...[...bookings].flatMap(([prd, booking]) => bookingNote(booking, wanted.includes(prd), existing, now) ?? []),
    ...laterNotes(later),
    ...(existing.account.cutShort ? [CUT_SHORT] : []),
    ...secondTriggerNotes([...bookings.keys()], context),
  ];
}

export const ownerNotes = (file: string, teammate: string | undefined): string[] =>
  teammate ? [`${file} belongs to ${teammate}, so it cancels none of your bookings. afk init writes yours.`] : [];
