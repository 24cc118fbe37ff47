import { HOUR, MINUTE } from "../core/time.ts";

/** Elapsed time, so a clock change neither narrows nor widens it. */
export const SPACING = 2 * HOUR;

/** The least notice for a new slot: the service refuses a time that has passed when the request arrives. */
export const LEAD = 10 * MINUTE;

/** Slots start on a minute that ends in this digit, and may overrun the window by as many minutes. */
export const DIGIT = 7;

export interface Window {
  opens: number;
  closes: number;
  timezone: string;
}

export const clash = (a: number, b: number): boolean => Math.abs(a - b) < SPACING;

/** The earliest that a window may close and still hold this slot. */
export const closeFor = (slot: number): number => slot + SPACING - DIGIT * MINUTE;

export const fits = (slot: number, { opens, closes }: Window): boolean => slot >= opens && closeFor(slot) <= closes;
