import { expect, test } from "vitest";
import { readBooking, saveBooking } from "../../../src/runners/local/store.ts";
import { watch } from "../../../src/runners/local/watch.ts";
import { REPO_URL } from "../../kit/fixtures.mjs";
import { at, booking, useHome } from "./bookings.mjs";

useHome();

/** The second in which the booking is given up, where the clock shows noon of the next day for so many seconds. */
async function missedAfter(wrongFor) {
  const { id } = saveBooking(booking(2));
  const stop = new AbortController();
  let second = 0;
  const clock = {
    now: () => at(second >= 1 && second <= wrongFor ? "17:00" : "00:00") + second * 1000,
    async sleep() {
      if (readBooking(id).state === "overdue" || ++second > 30) stop.abort();
    },
  };
  await watch({ repoUrl: REPO_URL, root: "/nowhere", clock, signal: stop.signal, isReplaced: () => false, say() {} });
  return readBooking(id).state === "overdue" ? second : undefined;
}

test("a jump past the window misses a booking only once it has lasted 15 seconds", async () => {
  expect(await missedAfter(14)).toBeUndefined();
  expect(await missedAfter(30)).toBe(16);
});
