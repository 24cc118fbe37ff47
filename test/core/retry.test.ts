import { expect, test } from "vitest";
import { repeat, retry } from "../../src/core/retry.ts";

function recordingClock() {
  const slept = [];
  return { slept, sleep: async (ms) => void slept.push(ms) };
}

test("repeat returns the last result, and does not pause after it", async () => {
  const clock = recordingClock();
  let count = 0;
  const pauseAfter = (_, repeats) => [0, 20][repeats];
  expect(await repeat(() => ++count, pauseAfter, clock)).toBe(3);
  expect(clock.slept).toEqual([0, 20]);
});

test("retry stops at the first success, or else throws the last error", async () => {
  const failing = (times) => () => {
    if (times-- > 0) throw new Error(`${times} left`);
    return "done";
  };
  const pauseAfter = (_, repeats) => [10, 20][repeats];
  expect(await retry(failing(2), pauseAfter, recordingClock())).toBe("done");
  await expect(retry(failing(4), pauseAfter, recordingClock())).rejects.toThrow("1 left");
});
