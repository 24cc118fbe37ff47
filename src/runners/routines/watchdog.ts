import { AfkError } from "../../core/diagnostics.ts";

export interface Limits {
  /** The longest that claude may say nothing, in milliseconds. */
  silence: number;
  /** The longest that one call may take. */
  total: number;
}

const LONGEST_SECONDS = 86_400;

export function timeLimits(setting = process.env.AFK_CLAUDE_TIMEOUT): Limits {
  if (!setting) return { silence: 30_000, total: 120_000 };
  const seconds = Number(setting);
  if (seconds > 0) {
    const limit = Math.ceil(Math.min(seconds, LONGEST_SECONDS) * 1000);
    return { silence: limit, total: limit };
  }
  const fix = "Set it to the seconds that one call to claude may take, or unset it.";
  throw new AfkError({ summary: `AFK_CLAUDE_TIMEOUT is not a number of seconds: ${setting}`, fix });
}

/** Counts only the time spent waiting for claude, so a person may take as long as they like over a question. */
export function watchdog(limits: Limits, stop: () => void) {
  let left = limits.total;
  let expired = false;
  return {
    get expired() {
      return expired;
    },
    async watch<T>(waiting: Promise<T>): Promise<T> {
      const began = performance.now();
      const expire = () => {
        expired = true;
        stop();
      };
      if (left <= 0) expire();
      const timer = setTimeout(expire, Math.max(0, Math.min(limits.silence, left)));
      try {
        return await waiting;
      } finally {
        clearTimeout(timer);
        left -= performance.now() - began;
      }
    },
  };
}
