import { MINUTE } from "../core/time.ts";
import { inZone } from "../core/zone.ts";
import { clash, DIGIT, fits, SPACING, type Window } from "./slots.ts";

/** The local minute counts: in Kathmandu, 20:07 is 14:22 UTC. */
function roundUp(ms: number, timezone: string): number {
  const whole = Math.ceil(ms / MINUTE) * MINUTE;
  return whole + ((DIGIT + 10 - (inZone(whole, timezone).minute % 10)) % 10) * MINUTE;
}

/** The first slot of the window at or after `from` that clashes with no obstacle. */
export function earliestSlot(from: number, window: Window, obstacles: number[]): number | undefined {
  let slot = roundUp(Math.max(from, window.opens), window.timezone);
  for (const obstacle of obstacles.toSorted((a, b) => a - b)) {
    if (clash(slot, obstacle)) slot = roundUp(obstacle + SPACING, window.timezone);
  }
  return fits(slot, window) ? slot : undefined;
}
