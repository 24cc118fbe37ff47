import { DAY, iso } from "../core/time.ts";
import { instantOf, localDate, localTime } from "../core/zone.ts";
import type { Selection } from "../generated/schemas.ts";
import { earliestSlot, LEAD, type WindowTimes } from "./slots.ts";

/** Times are HH:MM, so they compare as text. */
const NOON = "12:00";

export const MAX_NIGHTS = 7;

export const addDays = (date: string, days: number): string => iso(Date.parse(date) + days * DAY).slice(0, 10);

/** A night starts at noon of its date. Its window opens at the first `start` from then, and closes at the next `end`. */
export function windowOf({ night, timezone, window }: Pick<Selection, "night" | "timezone" | "window">): WindowTimes {
  const firstDay = addDays(night, window.start < NOON ? 1 : 0);
  const lastDay = addDays(firstDay, window.end > window.start ? 0 : 1);
  const opens = instantOf(firstDay, window.start, timezone);
  // A start that the clocks skip can fall after the end.
  return { opens, closes: Math.max(opens, instantOf(lastDay, window.end, timezone)), timezone };
}

/** The dates of a selection's nights, in order. */
export const nightsOf = ({ night, nights = 1 }: Pick<Selection, "night" | "nights">): string[] =>
  Array.from({ length: nights }, (_, days) => addDays(night, days));

/** Each night of a selection with its window, in order. */
export const windowsOf = (
  selection: Pick<Selection, "night" | "nights" | "timezone" | "window">,
): { night: string; window: WindowTimes }[] =>
  nightsOf(selection).map((night) => ({ night, window: windowOf({ ...selection, night }) }));

export const nightOf = (ms: number, timezone: string): string =>
  addDays(localDate(ms, timezone), localTime(ms, timezone) < NOON ? -1 : 0);

export const hasRoom = (window: WindowTimes, now: number): boolean =>
  earliestSlot(now + LEAD, window, []) !== undefined;

/** The earliest night that still has room for a slot. A window too short for any gets the first that is not over. */
export function nextNight(now: number, timezone: string, window: Selection["window"]): string {
  const current = nightOf(now, timezone);
  const windowOn = (night: string) => windowOf({ night, timezone, window });
  // The night before counts too: a window can reach past the next noon.
  const nights = [-1, 0, 1, 2].map((days) => addDays(current, days));
  return (
    nights.find((night) => hasRoom(windowOn(night), now)) ??
    nights.find((night) => windowOn(night).closes > now) ??
    current
  );
}
