import { iso } from "../core/time.ts";
import type { Cancel, Diagnostic, Plan, QueuedPrd, Selection } from "../generated/schemas.ts";
import { findByName } from "../model/names.ts";
import { windowsOf } from "../model/night.ts";
import { rulesFor } from "../runners/registry.ts";
import { type Booking, bookingsOf, holdOn, isUnattended, seenIn } from "./bookings.ts";
import { abandonedClaims, cancelOf, isLooseEnd } from "./cancels.ts";
import { createOf, restartOf, revisionOf } from "./changes.ts";
import { type Book, type Changeset, documented, type Revise } from "./changeset.ts";
import { knownPrds, queueAfterCleanUp, resolveDesired } from "./desired.ts";
import type { Existing } from "./existing.ts";
import type { Place, PlanContext } from "./job.ts";
import { notesOn, strayNotes } from "./notes.ts";
import { type Placing, placeAll } from "./place.ts";
import { comingRun, orderProblem } from "./queue/stacks.ts";
import { backlogOf } from "./queue/work.ts";
import { reconcilesBefore } from "./replay.ts";
import { timetableOf } from "./timetable.ts";

export interface PlanInput extends Omit<PlanContext, "settings" | "wishes"> {
  selection: Selection;
  /** A plan that was reviewed earlier, whose slots hold while they are valid. */
  saved?: Plan;
  /** Set where the selection file is somebody else's. */
  teammate?: string;
}

export interface Planned {
  plan: Plan;
  changeset: Changeset;
  /** By place in the selection's list. With any, the plan must not be used. */
  problems: Map<number, Diagnostic>;
}

/** The one place that decides this: overflow, warnings and notes are not changes. */
export const hasChanges = (plan: Plan): boolean => plan.changes.length > 0;

/** A run that `afk run` started leaves its PRD free to be booked, unless the PRD has had a slot in these nights. */
function bookingsFor(existing: Existing, nights: string[], queue: Map<string, QueuedPrd>, now: number) {
  const hadSlot = (prd: string) =>
    existing.past.some(({ id, night, assignment }) => id === prd && nights.includes(night) && !assignment?.onDemand);
  const all = [...bookingsOf(existing, nights, now)];
  return new Map(
    all.filter(([prd, { standing }]) => standing !== "on-demand" || !queue.get(prd)?.queueable || hadSlot(prd)),
  );
}

/** The user's PRDs of these nights that a person has since put on hold, each with its state. */
function heldPrds(existing: Existing, nights: string[], bookings: Map<string, Booking>): Map<string, string> {
  return new Map(
    existing.entries.flatMap(({ id, night, mine }) => {
      const state =
        mine && nights.includes(night) && (bookings.get(id)?.standing ?? "own") === "own" && holdOn(id, existing);
      return state ? [[id, state] as const] : [];
    }),
  );
}

/** The user's bookings that have no slot any more, and what earlier commands left unfinished. */
function cancelsOf(
  bookings: Map<string, Booking>,
  { places, overflow }: Placing,
  { existing, now }: PlanContext,
): Cancel[] {
  const own = [...bookings.values()].filter(({ standing }) => standing === "own").map(({ entry }) => entry);
  const entries = existing.entries
    .filter((entry) => own.includes(entry) || isLooseEnd(entry, existing))
    .sort((a, b) => (a.slot ?? 0) - (b.slot ?? 0));
  const causeOf = (prd: string): Cancel["cause"] => {
    if (!own.some(({ id }) => id === prd)) return "unfinished";
    return holdOn(prd, existing) ? "held" : overflow.includes(prd) ? "overflow" : "removed";
  };
  return [...new Set([...entries.map(({ id }) => id), ...abandonedClaims(existing, now)])]
    .filter((prd) => !places.has(prd))
    .map((prd) =>
      cancelOf(
        prd,
        entries.filter(({ id }) => id === prd),
        causeOf(prd),
        existing,
      ),
    );
}

/** An entry belongs to one night and one runner, so a booking that leaves either is replaced and not moved. */
function changeFor(
  prd: string,
  place: Place,
  booking: Booking | undefined,
  context: PlanContext,
): Book | Revise | undefined {
  const parent = context.existing.prds.find(({ id }) => id === prd);
  if (booking?.standing !== "own") return parent && createOf(parent, place, context);
  const stays = booking.entry.night === place.night && rulesFor(booking.trigger).name === context.settings.runner;
  return stays ? revisionOf(booking, place, context) : parent && createOf(parent, place, context);
}

/** What the selection asks for single PRDs, by id in place of the names that were typed. */
function wishesOf({ wishes }: Selection, existing: Existing): Selection["wishes"] {
  const known = wishes && knownPrds(existing);
  return (
    known &&
    Object.fromEntries(Object.entries(wishes).map(([name, wish]) => [findByName(name, known)?.id ?? name, wish]))
  );
}

/** Adds a problem for each PRD that would run before the one that it builds on. */
function checkStacks(
  problems: Planned["problems"],
  { places, overflow }: Placing,
  cancels: Cancel[],
  queue: Map<string, QueuedPrd>,
  input: PlanInput,
): void {
  const { existing, selection, target } = input;
  if (![...places.keys()].some((prd) => queue.get(prd)?.after.length)) return;
  const turnOf = (prd: string) => {
    if (overflow.includes(prd) || cancels.some((cancel) => cancel.prd === prd)) return Infinity;
    return places.get(prd)?.slot ?? comingRun(prd, existing.entries)?.slot;
  };
  const [known, backlog] = [knownPrds(existing), backlogOf(existing, target.worker)];
  for (const [index, name] of selection.prds.entries()) {
    const prd = findByName(name, known)?.id ?? name;
    const problem = places.has(prd) && orderProblem(prd, { queue, backlog, turnOf });
    if (problem && !problems.has(index)) problems.set(index, problem);
  }
}

/** Desired against existing. */
export function makePlan(input: PlanInput): Planned {
  const { existing, target, now, teammate } = input;
  const windows = windowsOf(input.selection).map(({ night, window }) => ({ night, ...window }));
  const nights = windows.map(({ night }) => night);
  const wishes = wishesOf(input.selection, existing);
  const queue = queueAfterCleanUp(existing, target.worker, now, wishes);
  const booked = bookingsFor(existing, nights, queue, now);
  const held = heldPrds(existing, nights, booked);
  const excused = new Set([...booked.keys(), ...held.keys()]);
  const { ids, problems } = resolveDesired(input.selection.prds, { existing, queue, excused, repoUrl: target.repoUrl });
  const selection = { ...input.selection, prds: ids, wishes };
  const context = { ...input, settings: selection, wishes };
  const wanted = ids.filter((id) => !held.has(id));

  // A teammate's file cancels nothing, so the user's bookings that it has no slot for are frozen where they are.
  const bookings = new Map(booked);
  let placing = placeAll(wanted, bookings, windows, context);
  const unplaced = () =>
    [...bookings].filter(([prd, { standing }]) => standing === "own" && !held.has(prd) && !placing.places.has(prd));
  while (teammate && unplaced().length > 0) {
    for (const [prd, { entry, slot }] of unplaced()) bookings.set(prd, { standing: "frozen", entry, slot });
    placing = placeAll(wanted, bookings, windows, context);
  }

  const cancels = cancelsOf(bookings, placing, context);
  checkStacks(problems, placing, cancels, queue, input);
  const changes = [...placing.places].flatMap(
    ([prd, place]) => changeFor(prd, place, bookings.get(prd), context) ?? [],
  );
  const restarts = [...bookings.values()]
    .filter(({ standing, entry }) => standing !== "own" && isUnattended(seenIn(existing, entry.trigger)))
    .flatMap(({ entry }) => restartOf(entry, context) ?? []);
  const timetable = timetableOf({ ...placing, bookings, changes, windows, queue });
  const plan: Plan = {
    format: "afk-plan",
    version: 1,
    repo: target.repo,
    night: selection.night,
    opens: iso(Math.min(...windows.map(({ opens }) => opens))),
    closes: iso(Math.max(...windows.map(({ closes }) => closes))),
    selection,
    timetable,
    changes: [...cancels, ...restarts, ...changes].map(documented),
    overflow: placing.overflow,
    warnings: [...placing.places.keys(), ...placing.overflow].flatMap(
      (prd) => queue.get(prd)?.warnings.map((warning) => ({ prd, warning })) ?? [],
    ),
    cautions: [],
    notes: [
      ...(teammate
        ? [`${selection.file} belongs to ${teammate}, so it cancels none of your bookings. afk init writes yours.`]
        : []),
      ...[...held].flatMap(([prd, state]) => (ids.includes(prd) ? `${prd} gets no slot, as it is now ${state}.` : [])),
      ...notesOn(existing, booked, wanted, now),
      ...strayNotes([...booked.keys()], target.repoUrl, existing),
    ],
    unchecked: [],
  };
  const changeset: Changeset = {
    changes: [...cancels, ...restarts, ...reconcilesBefore(changes, existing, now), ...changes],
    notes: [],
    timezone: selection.timezone,
    clearConnectors: selection.connectors === "none",
    nights: { opens: new Map(windows.map(({ night, opens }) => [night, opens])), slots: timetable },
  };
  return { plan, changeset, problems };
}
