import { iso } from "../core/time.ts";
import type { Cancel, Change, Diagnostic, Plan, TimetableRow } from "../generated/schemas.ts";
import { windowOf } from "../model/night.ts";
import { LEAD, SPACING, type Window } from "../model/slots.ts";
import { type Booking, bookingsOf, LAST_CALL } from "./bookings.ts";
import { abandonedClaims, cancelOf, isLooseEnd } from "./cancels.ts";
import { type ChangeContext, createOf, earlierHolds, revisionOf } from "./changes.ts";
import { queueAfterCleanUp, resolveDesired } from "./desired.ts";
import type { Existing } from "./existing.ts";
import { layOut } from "./layout.ts";
import { notesOn, strayNotes } from "./notes.ts";
import { type Obstacle, obstaclesOf } from "./obstacles.ts";

export interface PlanInput extends ChangeContext {
  now: number;
  /** A plan that was reviewed earlier, whose slots hold while they are valid. */
  saved?: Plan;
}

/** The one place that decides this: overflow, warnings and notes are not changes. */
export const hasChanges = (plan: Plan): boolean => plan.changes.length > 0;

/** The slot of each listed PRD that afk may place, and the workers that it had to go around. */
function placeAll(ids: string[], bookings: Map<string, Booking>, window: Window, input: PlanInput) {
  const { existing, selection, now, saved } = input;
  const leaving = new Set(
    [
      ...ids.filter((id) => !bookings.has(id)).flatMap((id) => earlierHolds(id, input)),
      ...existing.entries.filter((entry) => isLooseEnd(entry, existing)),
    ].map(({ trigger }) => trigger),
  );
  const obstacles = obstaclesOf(existing, bookings, leaving);

  // A repair that is too close to its slot to be laid out again keeps the slot, while there is time to arm it.
  const pinned = new Map<string, number>();
  const wanted = ids.flatMap((prd) => {
    const booking = bookings.get(prd);
    if (booking?.standing !== "own") return booking ? [] : { prd };
    const notice = booking.slot - now;
    if (notice >= LEAD || notice <= LAST_CALL) return { prd, slot: booking.slot };
    pinned.set(prd, booking.slot);
    return [];
  });
  const slots = layOut(wanted, {
    window,
    now,
    obstacles: [...obstacles, ...[...pinned.values()].map((at) => ({ at, clearance: SPACING }))],
    reopened: (existing.windowOpens.get(selection.night) ?? window.opens) !== window.opens,
    saved:
      saved &&
      new Map(
        saved.timetable.filter((row) => row.status !== "elsewhere").map((row) => [row.prd, Date.parse(row.slot)]),
      ),
  });
  const overflow = wanted.map(({ prd }) => prd).filter((prd) => !slots.has(prd));
  return { slots: new Map([...pinned, ...slots]), overflow, obstacles };
}

/** The user's bookings that have no slot any more, and what earlier runs left unfinished. */
function cancelsOf(
  existing: Existing,
  bookings: Map<string, Booking>,
  slots: Map<string, number>,
  overflow: string[],
  now: number,
): Cancel[] {
  const own = [...bookings.values()].filter(({ standing }) => standing === "own").map(({ entry }) => entry);
  const entries = existing.entries
    .filter((entry) => own.includes(entry) || isLooseEnd(entry, existing))
    .sort((a, b) => (a.slot ?? 0) - (b.slot ?? 0));
  const prds = new Set([...entries.map(({ id }) => id), ...abandonedClaims(existing, now)]);
  return [...prds]
    .filter((prd) => !slots.has(prd))
    .map((prd) => {
      const booked = own.some(({ id }) => id === prd);
      const cause = !booked ? "unfinished" : overflow.includes(prd) ? "overflow" : "removed";
      return cancelOf(
        prd,
        entries.filter(({ id }) => id === prd),
        cause,
        existing,
      );
    });
}

const othersRows = (bookings: Map<string, Booking>, obstacles: Obstacle[], window: Window) => [
  ...[...bookings.values()].flatMap(({ standing, entry, slot }) =>
    standing === "own" || slot === undefined
      ? []
      : { prd: entry.id, title: entry.title, slot: iso(slot), status: standing },
  ),
  ...obstacles
    .filter(({ elsewhere, at }) => elsewhere && at > window.opens - SPACING && at < window.closes)
    .map(({ prd, title, at }) => ({ prd, title, slot: iso(at), status: "elsewhere" as const })),
];

/** Desired against existing. `problems` is keyed by place in the selection's list; with any, the plan must not be used. */
export function makePlan(input: PlanInput): { plan: Plan; problems: Map<number, Diagnostic> } {
  const { selection, existing, target, now } = input;
  const window = windowOf(selection);
  const queue = queueAfterCleanUp(existing, target.worker, now);
  const bookings = bookingsOf(existing, selection.night, now);
  const { ids, problems } = resolveDesired(selection.prds, { existing, queue, bookings, repoUrl: target.repoUrl });
  const { slots, overflow, obstacles } = placeAll(ids, bookings, window, input);

  const changes: Change[] = cancelsOf(existing, bookings, slots, overflow, now);
  const rows: Omit<TimetableRow, "verifyAfter">[] = othersRows(bookings, obstacles, window);
  for (const [prd, slot] of slots) {
    const booking = bookings.get(prd);
    const parent = existing.prds.find(({ id }) => id === prd);
    const change =
      booking?.standing === "own" ? revisionOf(booking, slot, input) : parent && createOf(parent, slot, input);
    if (change) changes.push(change);
    rows.push({
      prd,
      title: parent?.title ?? booking?.entry.title ?? prd,
      slot: iso(slot),
      status: change?.action ?? "kept",
    });
  }

  const tagsOf = (row: (typeof rows)[number]) =>
    row.status === "elsewhere" ? [] : (queue.get(row.prd)?.slices.map(({ verifyAfter }) => verifyAfter) ?? []);
  const plan: Plan = {
    format: "afk-plan",
    version: 1,
    repo: target.repo,
    night: selection.night,
    opens: iso(window.opens),
    closes: iso(window.closes),
    selection: { ...selection, prds: ids },
    timetable: rows.map((row) => ({ ...row, verifyAfter: tagsOf(row) })).sort((a, b) => a.slot.localeCompare(b.slot)),
    changes,
    overflow,
    warnings: [...slots.keys(), ...overflow].flatMap(
      (prd) => queue.get(prd)?.warnings.map((warning) => ({ prd, warning })) ?? [],
    ),
    notes: [...notesOn(existing, bookings, ids, now), ...strayNotes([...bookings.keys()], target.repoUrl, existing)],
    unchecked: [],
  };
  return { plan, problems };
}
