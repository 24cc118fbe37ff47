// Which slot of which night each listed PRD gets.
import type { Plan } from "../generated/schemas.ts";
import { fits, LEAD, SPACING } from "../model/slots.ts";
import { type Booking, LAST_CALL } from "./bookings.ts";
import { isLooseEnd } from "./cancels.ts";
import { earlierHolds } from "./changes.ts";
import type { JobTime, NightContext } from "./job.ts";
import { layOut } from "./layout.ts";
import { type Obstacle, obstaclesOf } from "./obstacles.ts";
import type { SelectionScope } from "./scope.ts";

export interface Placing {
  /** In priority order. */
  places: Map<string, JobTime>;
  overflow: string[];
  /** The workers that it had to go around. */
  obstacles: Obstacle[];
  /** The bookings that it went by. For a teammate's file, more of them are frozen. */
  bookings: Map<string, Booking>;
}

const slotsOf = ({ timetable }: Plan) =>
  new Map(timetable.filter(({ status }) => status !== "elsewhere").map(({ prd, slot }) => [prd, Date.parse(slot)]));

export function placeAll(ids: string[], bookings: Map<string, Booking>, context: NightContext): Placing {
  const { existing, windows, now, saved, target } = context;
  const leaving = new Set(
    [
      ...ids.filter((id) => !bookings.has(id)).flatMap((id) => earlierHolds(id, context)),
      ...existing.entries.filter((entry) => isLooseEnd(entry, existing)),
    ].map(({ trigger }) => trigger),
  );
  const obstacles = obstaclesOf(existing, bookings, leaving, target.repoUrl);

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
    windows,
    now,
    obstacles: [...obstacles, ...[...pinned.values()].map((at) => ({ at, clearance: SPACING }))],
    reopened: windows.some(({ night, opens }) => (existing.windowOpens.get(night) ?? opens) !== opens),
    saved: saved && slotsOf(saved),
  });

  const places = new Map<string, JobTime>();
  for (const [prd, slot] of [...pinned, ...slots]) {
    const window = windows.find((each) =>
      pinned.has(prd) ? each.night === bookings.get(prd)?.entry.night : fits(slot, each),
    );
    if (window) places.set(prd, { night: window.night, slot, closes: window.closes });
  }
  return { places, overflow: wanted.map(({ prd }) => prd).filter((prd) => !slots.has(prd)), obstacles, bookings };
}

/** For a teammate's file, which cancels nothing: each booking that would lose its slot is frozen where it is. */
export function placeAroundOwn(ids: string[], { bookings, held }: SelectionScope, context: NightContext): Placing {
  const kept = new Map(bookings);
  for (;;) {
    const placing = placeAll(ids, kept, context);
    const lost = [...kept].filter(([prd, { standing }]) => {
      return standing === "own" && !held.has(prd) && !placing.places.has(prd);
    });
    if (lost.length === 0) return placing;
    for (const [prd, { entry, slot }] of lost) kept.set(prd, { standing: "frozen", entry, slot });
  }
}
