import { iso } from "../core/time.ts";
import type { TimetableRow } from "../generated/schemas.ts";
import { SPACING } from "../model/slots.ts";
import type { Book, Revise } from "./changeset.ts";
import type { NightContext } from "./job.ts";
import type { Placing } from "./place.ts";

/** The nights as they will be, in slot order. */
export function timetableOf(placing: Placing, changes: (Book | Revise)[], context: NightContext): TimetableRow[] {
  const { places, obstacles, bookings } = placing;
  function rowOf(prd: string, night: string, slot: number, status: TimetableRow["status"]): TimetableRow {
    const [queued, entry] = [context.queue.get(prd), bookings.get(prd)?.entry];
    const { todo, after } = (changes.find((change) => change.prd === prd) ?? entry)?.assignment ?? {};
    const verifyAfter = queued?.slices.map((slice) => slice.verifyAfter) ?? [];
    const title = queued?.title ?? entry?.title ?? prd;
    return { prd, title, night, slot: iso(slot), status, verifyAfter, todo: todo?.length ? todo : undefined, after };
  }

  const placed = [...places].map(([prd, { night, slot }]) =>
    rowOf(prd, night, slot, changes.find((change) => change.prd === prd)?.action ?? "kept"),
  );
  const fixed = [...bookings].flatMap(([prd, { standing, entry, slot }]) =>
    (standing === "frozen" || standing === "teammate") && slot !== undefined
      ? rowOf(prd, entry.night, slot, standing)
      : [],
  );
  const others = obstacles.flatMap(({ prd, title, at, elsewhere }): TimetableRow | [] => {
    const window = context.windows.find(({ opens, closes }) => elsewhere && at > opens - SPACING && at < closes);
    return window ? { prd, title, night: window.night, slot: iso(at), status: "elsewhere", verifyAfter: [] } : [];
  });
  return [...fixed, ...others, ...placed].sort((a, b) => Date.parse(a.slot) - Date.parse(b.slot));
}
