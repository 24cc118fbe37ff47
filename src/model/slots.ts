import { HOUR, MINUTE } from "../core/time.ts";
import { inZone } from "../core/zone.ts";

/** Elapsed time, so a clock change neither narrows nor widens it. */
export const SPACING = 2 * HOUR;

/** The least notice for a new slot: the service refuses a time that has passed when the request arrives. */
export const LEAD = 10 * MINUTE;

/** Slots start on a minute that ends in this digit, and may overrun the window by as many minutes. */
const DIGIT = 7;

export interface WindowTimes {
  opens: number;
  closes: number;
  timezone: string;
}

export const clash = (a: number, b: number): boolean => Math.abs(a - b) < SPACING;

/** The earliest that a window may close and still hold this slot. */
export const closeFor = (slot: number): number => slot + SPACING - DIGIT * MINUTE;

export const fits = (slot: number, { opens, closes }: WindowTimes): boolean =>
  slot >= opens && closeFor(slot) <= closes;

/** The local minute counts: in Kathmandu, 20:07 is 14:22 UTC. */
function roundUp(ms: number, timezone: string): number {
  const whole = Math.ceil(ms / MINUTE) * MINUTE;
  return whole + ((DIGIT + 10 - (inZone(whole, timezone).minute % 10)) % 10) * MINUTE;
}

/** The first slot of the window at or after `from` that clashes with no obstacle. */
export function earliestSlot(from: number, window: WindowTimes, obstacles: number[]): number | undefined {
  let slot = roundUp(Math.max(from, window.opens), window.timezone);
  for (const obstacle of obstacles.toSorted((a, b) => a - b)) {
    if (clash(slot, obstacle)) slot = roundUp(obstacle + SPACING, window.timezone);
  }
  return fits(slot, window) ? slot : undefined;
}
