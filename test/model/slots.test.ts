import fc from "fast-check";
import { Settings } from "luxon";
import { afterEach, describe, expect, test, vi } from "vitest";
import { DAY, HOUR, iso, MINUTE } from "../../src/core/time.ts";
import { instantOf, localDate, localTime, machineZone } from "../../src/core/zone.ts";
import { nextNight, nightOf, windowOf } from "../../src/model/night.ts";
import { clash, earliestSlot, fits, LEAD, SPACING } from "../../src/model/slots.ts";

const NEW_YORK = "America/New_York";
const USUAL = { start: "20:00", end: "08:00" };
const at = Date.parse;

function slotsOf(window, from = 0, obstacles = []) {
  const slot = earliestSlot(from, window, obstacles);
  return slot === undefined ? [] : [slot, ...slotsOf(window, slot + SPACING, obstacles)];
}
const timetable = (night, timezone, window = USUAL, from = 0) =>
  slotsOf(windowOf({ night, timezone, window }), from)
    .map((slot) => localTime(slot, timezone))
    .join(" ");

describe("examples", () => {
  test.each([
    ["2027-01-14", NEW_YORK, "20:07 22:07 00:07 02:07 04:07 06:07"],
    ["2027-03-13", NEW_YORK, "20:07 22:07 00:07 03:07 05:07"],
    ["2027-11-06", NEW_YORK, "20:07 22:07 00:07 01:07 03:07 05:07"],
    ["2027-01-14", "Asia/Kathmandu", "20:07 22:07 00:07 02:07 04:07 06:07"],
    ["2027-10-02", "Australia/Lord_Howe", "20:07 22:07 00:07 02:37 04:37"],
    ["2027-04-03", "Australia/Lord_Howe", "20:07 22:07 00:07 01:37 03:37 05:37"],
  ])("%s in %s", (night, zone, expected) => expect(timetable(night, zone)).toBe(expected));

  test.each([
    ["21:30:00", "21:47"],
    ["21:37:00", "21:47"],
    ["21:37:01", "21:57"],
  ])("at %s the first slot is %s", (now, first) => {
    expect(timetable("2027-01-14", "UTC", USUAL, at(`2027-01-14T${now}Z`) + LEAD).slice(0, 5)).toBe(first);
  });

  test("a slot may end seven minutes after the window, and no later", () => {
    expect(timetable("2027-01-14", "UTC", { start: "20:00", end: "22:00" })).toBe("20:07");
    expect(timetable("2027-01-14", "UTC", { start: "20:00", end: "21:59" })).toBe("");
  });

  test("exactly two hours is no clash", () => {
    expect([clash(0, 2 * HOUR), clash(2 * HOUR, 0), clash(1, 2 * HOUR)]).toEqual([false, false, true]);
  });

  test.each([
    ["01:00", "07:00", "2027-01-15T01:00:00Z", "2027-01-15T07:00:00Z"],
    ["12:00", "18:00", "2027-01-14T12:00:00Z", "2027-01-14T18:00:00Z"],
    ["09:00", "17:00", "2027-01-15T09:00:00Z", "2027-01-15T17:00:00Z"],
    ["20:00", "20:00", "2027-01-14T20:00:00Z", "2027-01-15T20:00:00Z"],
  ])("the window %s-%s", (start, end, ...expected) => {
    const { opens, closes } = windowOf({ night: "2027-01-14", timezone: "UTC", window: { start, end } });
    expect([iso(opens), iso(closes)]).toEqual(expected);
  });

  test.each([
    ["2027-01-14T17:00", USUAL, "2027-01-14"],
    ["2027-01-15T00:30", USUAL, "2027-01-14"],
    ["2027-01-15T05:57", USUAL, "2027-01-14"],
    ["2027-01-15T05:58", USUAL, "2027-01-15"],
    ["2027-01-15T13:00", { start: "09:00", end: "17:00" }, "2027-01-14"],
    ["2027-01-14T22:00", { start: "20:00", end: "21:00" }, "2027-01-15"],
  ])("at %s with %j the next night is %s", (now, window, night) => {
    expect(nextNight(at(`${now}Z`), "UTC", window)).toBe(night);
  });
});

describe("the machine", () => {
  afterEach(() => {
    vi.unstubAllEnvs();
    vi.useRealTimers();
  });

  test.each(["2027-01-01", "2027-07-01"])("a repeated hour is its first pass, also when asked on %s", (today) => {
    vi.setSystemTime(today);
    Settings.resetCaches();
    expect(iso(instantOf("2027-11-07", "01:30", NEW_YORK))).toBe("2027-11-07T05:30:00Z");
    expect(iso(instantOf("2027-03-14", "02:30", NEW_YORK))).toBe("2027-03-14T07:30:00Z");
  });

  test.each([
    ["Europe/Berlin", "Europe/Berlin"],
    ["Nowhere/Land", "UTC"],
    ["", "UTC"],
  ])("TZ=%s is %s", (variable, zone) => {
    vi.stubEnv("TZ", variable);
    expect(machineZone()).toBe(zone);
  });
});

describe("properties", () => {
  // The evening before each of 2027's clock changes, and ordinary ones for zones that have none.
  const EVENINGS = {
    [NEW_YORK]: ["03-13", "11-06"],
    "Europe/Berlin": ["03-27", "10-30"],
    "America/Santiago": ["04-03", "09-04"],
    "America/St_Johns": ["03-13", "11-06"],
    "Australia/Lord_Howe": ["04-03", "10-02"],
    "Pacific/Chatham": ["04-03", "09-25"],
    "Asia/Kathmandu": ["01-14", "12-31"],
    "Pacific/Kiritimati": ["02-28"],
    "Pacific/Pago_Pago": ["06-30"],
  };
  const places = Object.entries(EVENINGS).flatMap(([timezone, days]) =>
    days.map((day) => ({ timezone, night: `2027-${day}` })),
  );
  const time = fc.integer({ min: 0, max: 1439 }).map((minute) => iso(minute * MINUTE).slice(11, 16));
  const nights = fc
    .tuple(fc.constantFrom(...places), fc.oneof(fc.constant(USUAL), fc.record({ start: time, end: time })))
    .map(([place, window]) => ({ ...place, window }));
  // Whole minutes land on the boundaries, which milliseconds would nearly always miss.
  const offset = fc
    .tuple(fc.noBias(fc.integer({ min: -300, max: 900 })), fc.constantFrom(0, 0, 1, 59_999))
    .map(([minutes, ms]) => minutes * MINUTE + ms);
  const check = (property) => fc.assert(property, { seed: 7, numRuns: 300 });

  // An oracle that shares nothing with luxon.
  const clocks = new Map(
    Object.keys(EVENINGS).map((timeZone) => [
      timeZone,
      new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "short" }),
    ]),
  );
  const wall = (ms, zone) => clocks.get(zone).format(ms);

  test("the earliest slot is the one that a search by the minute finds", () => {
    check(
      fc.property(nights, offset, fc.array(offset, { maxLength: 4 }), (night, delay, others) => {
        const window = windowOf(night);
        const [from, ...obstacles] = [delay, ...others].map((ms) => window.opens + ms);
        let expected: number | undefined;
        for (let t = window.opens; !expected && t + 2 * HOUR <= window.closes + 7 * MINUTE; t += MINUTE) {
          const free = t >= from && obstacles.every((other) => Math.abs(other - t) >= 2 * HOUR);
          if (free && wall(t, night.timezone).endsWith("7")) expected = t;
        }
        expect(earliestSlot(from, window, obstacles)).toBe(expected);
      }),
    );
  });

  test("a fresh night's slots are exactly two hours apart, and leave no room for another", () => {
    check(
      fc.property(nights, offset, (night, delay) => {
        const window = windowOf(night);
        const slots = slotsOf(window, window.opens + delay);
        expect(slots).toEqual(slots.map((_, index) => slots[0] + index * 2 * HOUR));
        if (slots.length > 0) expect(fits(slots.at(-1) + 2 * HOUR, window)).toBe(false);
      }),
    );
  });

  test("a window opens in its own night, at its start unless the clocks skip that", () => {
    check(
      fc.property(nights, (night) => {
        const { timezone, window } = night;
        const { opens, closes } = windowOf(night);
        expect(nightOf(opens, timezone)).toBe(night.night);
        expect(closes - opens).toBeGreaterThanOrEqual(0);
        expect(closes - opens).toBeLessThanOrEqual(DAY + HOUR);
        expect(`${localDate(opens, timezone)} ${localTime(opens, timezone)}`).toBe(wall(opens, timezone));
        if (wall(opens, timezone).endsWith(window.start)) return;
        for (let t = opens - 2 * HOUR; t < opens + 2 * HOUR; t += MINUTE) {
          expect(wall(t, timezone).endsWith(window.start)).toBe(false);
        }
      }),
    );
  });

  test("the next night has room, and no earlier one has", () => {
    check(
      fc.property(nights, offset, ({ night, timezone, window }, delay) => {
        const { opens, closes } = windowOf({ night, timezone, window });
        fc.pre(closes - opens >= 4 * HOUR);
        const now = opens + 2 * delay;
        const next = at(nextNight(now, timezone, window));
        const room = [0, 1, 2].map(
          (days) => timetable(iso(next - days * DAY).slice(0, 10), timezone, window, now + LEAD) !== "",
        );
        expect(room).toEqual([true, false, false]);
      }),
    );
  });
});
