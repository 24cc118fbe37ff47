import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { HOUR, MINUTE } from "../../src/core/time.ts";
import { watchLimits } from "../../src/core/time-limits.ts";

const machine = vi.hoisted(() => ({ slept: 0 }));
vi.mock("node:os", () => ({ uptime: () => (performance.now() + machine.slept) / 1000 }));

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function watch(limits) {
  const exceeded = new Set();
  const { heard } = watchLimits(limits, (limit) => exceeded.add(limit));
  const after = (ms) => vi.advanceTimersByTime(ms) && [...exceeded];
  return { heard, after };
}

test("output restarts the silence, and not the total", () => {
  const { heard, after } = watch({ silence: 30 * MINUTE, total: HOUR });
  expect(after(29 * MINUTE)).toEqual([]);
  heard();
  expect(after(29 * MINUTE)).toEqual([]);
  heard();
  expect([after(3 * MINUTE), after(28 * MINUTE)]).toEqual([["total"], ["total", "silence"]]);
});

test("the time that the machine sleeps does not count", () => {
  const { after } = watch({ silence: 30 * MINUTE, total: 30 * MINUTE });
  machine.slept += 5 * HOUR;
  vi.setSystemTime(Date.now() + 5 * HOUR);
  expect([after(29 * MINUTE), after(2 * MINUTE)]).toEqual([[], ["silence", "total"]]);
});

test("a clock that is set forward counts, after some seconds to show a sign of life", () => {
  const { after } = watch({ silence: 30 * MINUTE });
  vi.setSystemTime(Date.now() + HOUR);
  expect([after(5000), after(5000)]).toEqual([[], ["silence"]]);
});

test("a clock that is set back gives no more time", () => {
  const { after } = watch({ total: 30 * MINUTE });
  vi.setSystemTime(Date.now() - HOUR);
  expect(after(31 * MINUTE)).toEqual(["total"]);
});
