import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { HOUR, MINUTE } from "../../../src/core/time.ts";
import { nightSummary } from "../../../src/runners/local/announce.ts";
import { whyWaiting } from "../../../src/runners/local/machine.ts";
import { pendingFor, whyMissed } from "../../../src/runners/local/pending.ts";
import { nextSlot, turnOf } from "../../../src/runners/local/turn.ts";
import { NIGHT, REPO_URL } from "../../kit/fixtures.mjs";
import { at, booking, CLOSES, OTHER_REPO, SETTINGS } from "./bookings.mjs";

const machine = (now, bookings, more) => ({
  now,
  bookings,
  isHeld: ({ holder }) => holder === "alive",
  isWatched: () => true,
  ...more,
});
const turn = (time, mine, others = [], more = {}) => turnOf(mine, machine(at(time), [mine, ...others], more));
const ran = (n, time, requested) => booking(n, { state: "ended", startedAt: at(time) }, requested);
const running = (requested) => booking(1, { state: "started", startedAt: at("01:07"), holder: "alive" }, requested);
const onDemand = { closes: undefined };
const elsewhere = { repoUrl: OTHER_REPO };

test("a run that waits for CI makes way for the next booking that something would start", () => {
  const next = (others, more) => nextSlot(machine(at("01:30"), [running(), ...others], more));
  const unwatched = { isWatched: () => false };
  expect([next([]), next([booking(3), booking(2)]), next([booking(2)], unwatched)]).toEqual([
    undefined,
    at("03:07"),
    undefined,
  ]);
  expect(next([booking(1, { holder: "alive" }, onDemand)], unwatched)).toBe(at("01:07"));
});

describe("a booked run", () => {
  test("starts at its slot", () => {
    expect(turn("01:06:59", booking(1))).toEqual({ kind: "slot", until: at("01:07") });
    expect(turn("01:07", booking(1))).toEqual({ kind: "go" });
  });

  test("is not pushed later by the seconds that the one before took to start", () => {
    expect(turn("03:07", booking(2), [ran(1, "01:07:40")])).toEqual({ kind: "go" });
  });

  test("starts two hours after one that started late, in any repo", () => {
    expect(turn("05:01", booking(2), [ran(1, "05:00", elsewhere)])).toEqual({ kind: "spacing", until: at("07:00") });
  });

  test("is not held back by afk run's start, or by one from a clock that was wrong", () => {
    const wrong = booking(3, { state: "ended", startedAt: at("03:00") + 500 * HOUR });
    expect(turn("03:07", booking(2), [ran(1, "03:00", onDemand), wrong])).toEqual({ kind: "go" });
  });

  test("waits for a run that lives, and not for one that died", () => {
    expect(turn("03:07", booking(2), [running()]).kind).toBe("busy");
    expect(turn("03:07", booking(2), [{ ...running(), holder: "dead" }]).kind).toBe("go");
  });

  test("goes after an earlier slot of another repo only while that has a chance", () => {
    const first = booking(1, {}, elsewhere);
    expect(turn("05:00", booking(2), [first]).kind).toBe("behind");
    expect(turn("05:00", booking(2), [first], { isWatched: () => false }).kind).toBe("go");
    expect(turn("05:00", booking(2), [{ ...first, trouble: "origin is down" }]).kind).toBe("go");
    expect(turn("05:00", booking(2), [booking(1, {}, { ...elsewhere, closes: "2027-01-15T04:00:00Z" })]).kind).toBe(
      "go",
    );
  });

  test("is too late in the last ten minutes of its window, or where the spacing reaches them", () => {
    expect(turn("12:50", booking(6)).kind).toBe("go");
    expect(turn("12:50:01", booking(6)).kind).toBe("too-late");
    expect(turn("11:30", booking(6), [ran(5, "11:00")]).kind).toBe("too-late");
  });
});

test("afk run and an interrupted run need only a free machine, and a stop needs not even that", () => {
  const interrupted = booking(2, { state: "started", startedAt: at("03:07") });
  expect(turn("01:30", booking(2, {}, onDemand), [ran(1, "01:07")]).kind).toBe("go");
  expect(turn("23:00", interrupted).kind).toBe("go");
  expect(turn("04:00", interrupted, [running()]).kind).toBe("busy");
  expect(turn("04:00", { ...interrupted, stop: true }, [running()]).kind).toBe("go");
});

test("however the machine sleeps, runs start in order, one at a time, two hours apart and in their window", () => {
  const steps = fc.array(fc.integer({ min: 1, max: 200 }), { minLength: 1, maxLength: 40 });
  fc.assert(
    fc.property(steps, fc.integer({ min: 1, max: 300 }), (gaps, minutes) => {
      const bookings = [1, 2, 3, 4, 5, 6].map((n) => booking(n, {}, n % 2 ? {} : elsewhere));
      for (let step = 0, now = at("00:00"); now < at("23:00"); now += gaps[step++ % gaps.length] * MINUTE) {
        for (const each of bookings.toReversed()) {
          if (each.state === "started" && now >= each.startedAt + minutes * MINUTE) each.state = "ended";
          const { kind } = each.state === "armed" ? turnOf(each, machine(now, bookings)) : {};
          if (kind === "too-late") each.state = "missed";
          if (kind === "go") Object.assign(each, { state: "started", holder: "alive", startedAt: now });
        }
      }
      const starts = bookings.flatMap(({ startedAt }) => startedAt ?? []);
      expect(bookings.filter(({ state }) => state === "armed")).toEqual([]);
      expect(starts.every((start) => start < Date.parse(CLOSES))).toBe(true);
      for (const [index, start] of starts.slice(1).entries())
        expect(start - starts[index]).toBeGreaterThanOrEqual(Math.max(118, minutes) * MINUTE);
    }),
    { seed: 11, numRuns: 150 },
  );
});

test("the reason to wait names a PRD of this repo, and nothing of another", () => {
  const why = (other) => whyWaiting(booking(2), turn("03:07", booking(2), [other]));
  expect(why(running())).toContain("the run of 001");
  expect(why(running(elsewhere))).toBe("It waits for a run of another repo, since this machine does one at a time.");
  expect(whyWaiting(booking(2), turn("00:00", booking(2)))).toBe("It starts Thu 22:07.");
});

test.each([
  [{}, { sleeps: [{ from: at("08:10"), to: at("14:00") }] }, "the machine slept from 03:10 to 09:00"],
  [{}, { since: at("14:00") }, "the machine was off or afk work was not running, until 09:00"],
  [{ trouble: "origin cannot be reached" }, {}, "it could not start in its window: origin cannot be reached"],
  [{}, { sleeps: [{ from: at("00:00"), to: at("02:00") }] }, /^earlier runs on this machine/],
])("a miss has its reason: %j %j", (fields, seen, reason) => {
  expect(whyMissed(booking(6, fields), { since: at("00:00"), sleeps: [], ...seen })).toMatch(reason);
});

describe("what afk work has to do", () => {
  const pending = (bookings) => pendingFor(REPO_URL, machine(at("05:00"), bookings)).map(({ id }) => id);
  const notified = { settings: { ...SETTINGS, notify: "cat" } };

  test("are this repo's, with interrupted runs first, and without a living afk run", () => {
    const bookings = [
      booking(2),
      booking(1, { state: "overdue" }),
      booking(3, { state: "started" }),
      booking(4, {}, elsewhere),
      booking(5, { holder: "alive" }, onDemand),
      booking(6, { state: "off" }),
    ];
    expect(pending(bookings)).toEqual(["local_3", "local_1", "local_2"]);
  });

  test("include the night's summary once, also where its last booking was cancelled", () => {
    const first = ran(1, "01:07", notified);
    expect(pending([first, booking(2, {}, notified)])).toEqual(["local_2"]);
    expect(pending([first, booking(2, { state: "off" }, notified)])).toEqual(["local_1"]);
    expect(pending([{ ...first, summedUp: true }])).toEqual([]);
    expect(pending([ran(1, "01:07")])).toEqual(["local_1"]);
  });
});

test("the night's summary sorts its runs by what they need", () => {
  const night = [booking(1, { state: "ended", complete: true }), ran(2, "03:07"), booking(3, { state: "missed" })];
  night.push(booking(4, { state: "ended", doubts: [{ code: "unmet", message: "It sends two mails" }] }));
  expect(nightSummary(NIGHT, night)).toBe(
    "the night of 2027-01-14 is over. Ready for review: 001. In doubt: 004. Needs you: 002. Missed: 003.",
  );
});
