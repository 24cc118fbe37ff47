import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { DAY, HOUR, systemClock } from "../../src/core/time.ts";
import { watchForHalt } from "../../src/run/waiting.ts";

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

const watch = (closes) => watchForHalt(new AbortController().signal, closes, systemClock).signal;

test("a window that closes in its own time halts the run at once", async () => {
  const signal = watch(5000);
  await vi.advanceTimersByTimeAsync(5300);
  expect(signal.reason.stop.cause).toBe("window");
});

test.each([
  [DAY, true],
  [10_000, false],
])("a jump past the window, and a clock at %i ten seconds later, halts the run: %s", async (later, halts) => {
  const signal = watch(HOUR);
  vi.setSystemTime(DAY);
  await vi.advanceTimersByTimeAsync(10_000);
  expect(signal.aborted).toBe(false);
  vi.setSystemTime(later);
  await vi.advanceTimersByTimeAsync(6000);
  expect(signal.aborted).toBe(halts);
});
