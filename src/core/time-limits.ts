import { uptime } from "node:os";

export interface TimeLimits {
  /** The longest that a program may print nothing, in milliseconds. */
  silence?: number;
  /** The longest that it may run. */
  total?: number;
}

const TICK = 250;
/** A longer gap between two ticks means that the machine slept or the clock was set. */
const GAP = 10_000;
/** After such a gap a program has this many ticks to show that it lives. */
const GRACE = 32;

/**
 * Judges by the wall clock, less the time that the machine slept: its uptime goes on in a sleep, and timers do not.
 * Time counts only while `isWaiting` holds.
 */
export function watchLimits(limits: TimeLimits, exceed: (limit: keyof TimeLimits) => void, isWaiting = () => true) {
  const read = () => ({ wall: Date.now(), up: uptime() * 1000 });
  const spent = { silence: 0, total: 0 };
  let last = read();
  let grace = 0;

  const timer = setInterval(() => {
    const now = read();
    const [passed, slept] = [Math.max(0, now.wall - last.wall), now.up - last.up > GAP];
    last = now;
    grace = passed > GAP ? GRACE : grace - 1;
    for (const limit of ["silence", "total"] as const) {
      if (!slept && isWaiting()) spent[limit] += passed;
      if (grace <= 0 && spent[limit] > (limits[limit] ?? Number.POSITIVE_INFINITY)) exceed(limit);
    }
  }, TICK);

  return {
    heard() {
      spent.silence = 0;
    },
    stop: () => clearInterval(timer),
  };
}
