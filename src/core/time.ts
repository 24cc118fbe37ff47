export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Time is passed in, so that tests decide it and never wait. */
export interface Clock {
  now(): number;
  sleep(ms: number): Promise<void>;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  sleep: (ms) => new Promise((resolve) => setTimeout(resolve, ms)),
};

/** A clock that is being set may show a wrong day for a moment, so a jump ends no window until it has lasted this long. */
export const JUMP_SETTLES_MS = 15_000;

/** For two readings that were taken within seconds of each other. */
export const isJump = (before: number, now: number): boolean => now - before > MINUTE;

/** UTC to the second, as every file and document holds it. */
export const iso = (ms: number): string => `${new Date(ms).toISOString().slice(0, 19)}Z`;

const INSTANT = /(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d)?)(?:\.\d{1,9})? ?([+-]\d\d:?\d\d)?/i;

/** The first timestamp in the text, as UTC unless it names an offset. The service's "never" (year 1) is no time. */
export function parseInstant(text: string | null | undefined): number | undefined {
  const [, date, time, offset = "Z"] = text?.match(INSTANT) ?? [];
  const ms = Date.parse(`${date}T${time}${offset}`);
  return ms > 0 ? ms : undefined;
}
