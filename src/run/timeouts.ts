import { count } from "../core/text.ts";
import { MINUTE } from "../core/time.ts";
import type { LocalSettings } from "../generated/schemas.ts";

const DEFAULTS = { turn: 60 * MINUTE, check: 30 * MINUTE };

/** In milliseconds. The limit of the check also holds for `install`. */
export function timeoutOf({ timeout }: LocalSettings, of: keyof typeof DEFAULTS): number {
  const seconds = timeout?.[of];
  return seconds === undefined ? DEFAULTS[of] : seconds * 1000;
}

/** As a message names a limit: "90 seconds", "2 minutes". */
export const lengthOf = (ms: number): string =>
  ms % MINUTE === 0 ? count(ms / MINUTE, "minute") : count(ms / 1000, "second");
