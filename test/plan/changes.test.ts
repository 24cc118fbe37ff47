import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { HOUR, MINUTE } from "../../src/core/time.ts";
import { isPlan } from "../../src/generated/plan.js";
import { planDestroy } from "../../src/plan/destroy.ts";
import { departures } from "../../src/plan/saved.ts";
import { at, Evening } from "../kit/evening.mjs";

describe("editing a booked night", () => {
  test.each([
    ["123", "123", []],
    ["123", "23", ["cancel 1 20:07"]],
    ["123", "134", ["cancel 2 22:07", "create 4 02:07"]],
    ["123", "312", ["move 3 20:07", "move 1 22:07", "move 2 00:07"]],
    ["12", "312", ["create 3 20:07", "move 1 22:07", "move 2 00:07"]],
    ["123456", "1234576", ["cancel 6 06:07", "create 7 06:07"]],
    ["1234567", "123467", ["cancel 5 04:07", "move 6 04:07", "create 7 06:07"]],
  ])("from %s to %s", (booked, listed, changes) => {
    expect(new Evening().book(booked).changes(listed)).toEqual(changes);
  });

  test("an earlier start moves the night up, and a later end does not", () => {
    const evening = new Evening();
    evening.selection.window = { start: "22:00", end: "06:00" };
    evening.book("123").book("23");
    evening.selection.window = { start: "22:00", end: "08:00" };
    expect(evening.changes("23")).toEqual([]);
    evening.selection.window = { start: "20:00", end: "08:00" };
    expect(evening.changes("23")).toEqual(["move 2 20:07", "move 3 22:07"]);
  });

  test("a shorter window cancels what no longer fits", () => {
    const evening = new Evening().book("123");
    evening.selection.window = { start: "20:00", end: "00:00" };
    const { changes, overflow } = evening.plan("123");
    expect([changes.map(({ prd, cause }) => [prd, cause]), overflow]).toEqual([[["3", "overflow"]], ["3"]]);
  });

  test("a booking under ten minutes away is frozen, though destroy still cancels it", () => {
    const evening = new Evening().book("12").advanceTo(at("20:00"));
    expect(evening.changes("2")).toEqual([]);
    expect(evening.plan("2").notes.join()).toMatch(/1 is frozen/);
    expect(planDestroy(evening.existing, { now: evening.now }).changes.map(({ prd }) => prd)).toEqual(["1", "2"]);
    evening.advanceTo(at("20:08"));
    expect(planDestroy(evening.existing, { now: evening.now }).changes.map(({ prd }) => prd)).toEqual(["2"]);
  });

  test("a teammate's booking holds its slot and is never repaired", () => {
    const evening = new Evening().book("1");
    evening.entry("1").mine = false;
    evening.existing.account.triggers = [];
    expect(evening.changes("2")).toEqual(["create 2 22:07"]);
    expect(evening.changes("21")).toEqual(["create 2 22:07"]);
  });
});

describe("drift", () => {
  test.each([
    ["routine-off", (e) => Object.assign(e.routine("1"), { enabled: false })],
    ["routine-retimed", (e) => Object.assign(e.routine("1"), { runOnceAt: at("23:00"), nextRunAt: at("23:00") })],
    ["routine-gone", (e) => e.existing.account.gone.push(e.entry("1").trigger)],
    ["routine-edited", (e) => Object.assign(e.routine("1"), { prompt: "Hello" })],
    ["connectors-attached", (e) => Object.assign(e.routine("1"), { connectors: ["Mail"] })],
    ["entry-released", (e) => Object.assign(e.entry("1"), { phase: "released", reconciled: true })],
    ["row-missing", (e) => Object.assign(e.entry("1"), { listed: false })],
    ["claim-missing", (e) => Object.assign(e.prd("1"), { role: "tracking" })],
  ])("%s is repaired in place", (cause, spoil) => {
    const evening = new Evening().book("12");
    spoil(evening);
    expect(evening.plan("12").changes).toMatchObject([{ action: "repair", prd: "1", drift: [cause] }]);
  });

  test("a routine that is off is armed while there is time, and gets a new slot after that", () => {
    const evening = new Evening().book("1");
    evening.routine("1").enabled = false;
    expect(evening.advanceTo(at("20:00")).changes("1")).toEqual(["repair 1 20:07"]);
    expect(evening.advanceTo(at("20:30")).changes("1")).toEqual(["move 1 20:47"]);
  });

  test("a cancel that could not disarm is finished before the PRD is booked again", () => {
    const evening = new Evening().book("1");
    Object.assign(evening.entry("1"), { phase: "released", listed: false });
    const hold = { trigger: evening.entry("1").trigger };
    expect(evening.plan("").changes).toMatchObject([{ action: "cancel", cause: "unfinished", holds: [hold] }]);
    expect(evening.plan("1").changes).toMatchObject([{ action: "create", replaces: [hold] }]);
  });
});

describe("the account's other workers", () => {
  test("keep their two hours, armed or fired", () => {
    const evening = new Evening();
    evening.addRoutine("9", at("17:00"), { enabled: false, firedAt: at("18:30") });
    evening.addRoutine("8", at("01:00"));
    evening.addRoutine("7", at("05:00"), { prd: undefined });
    expect(evening.changes("123")).toEqual(["create 1 20:37", "create 2 22:37", "create 3 03:07"]);
  });

  test("one that appears on a booked slot moves the booking", () => {
    const evening = new Evening().book("1");
    evening.addRoutine("9", at("20:07"));
    expect(evening.changes("1")).toEqual(["move 1 22:07"]);
  });

  test.each(["acme/shop", "Acme/Shop", "acme/shop.git", "acme/shop/"])(
    "a PRD's own routine on %s outside the ledger points to import",
    (repo) => {
      const evening = new Evening();
      const { id } = evening.addRoutine("1", at("20:07"), { repoUrl: `https://github.com/${repo}` });
      expect(evening.attempt("1").problems.get(0).command).toBe(`afk import 1 ${id}`);
    },
  );
});

describe("a saved plan", () => {
  test("keeps a slot that is still valid, and names one that is not", () => {
    const evening = new Evening();
    evening.addRoutine("9", at("20:07"));
    const saved = evening.plan("1");
    evening.existing.account.triggers = [];
    expect(departures(saved, evening.plan("1", { saved }))).toEqual([]);
    evening.now = at("22:00");
    expect(departures(saved, evening.plan("1", { saved }))).toEqual([expect.stringMatching(/^1 .*22:07.*22:17/)]);
  });

  test("may be finished, but not stretched", () => {
    const evening = new Evening();
    const saved = evening.plan("12");
    expect(departures(saved, evening.book("1").plan("12", { saved }))).toEqual([]);
    expect(departures(saved, evening.book("123").plan("12", { saved }))).toEqual([
      expect.stringMatching(/^3 .*cancel/),
    ]);
  });
});

test("whatever was edited, an applied night keeps its order and spacing and stays settled", () => {
  const edit = fc.record({
    ids: fc.shuffledSubarray([..."12345678"]),
    wait: fc.nat(90),
    start: fc.constantFrom("20:00", "21:30", "23:00"),
  });
  const others = fc.array(fc.nat(14 * 60), { maxLength: 2 });
  const property = fc.property(fc.array(edit, { minLength: 1, maxLength: 5 }), others, (edits, foreign) => {
    const evening = new Evening();
    for (const minutes of foreign) evening.addRoutine("9", at("18:00") + minutes * MINUTE);
    for (const { ids, wait, start } of edits) {
      evening.advanceTo(evening.now + wait * MINUTE).selection.window = { start, end: "08:00" };
      const plan = evening.plan(ids);
      expect(isPlan(JSON.parse(JSON.stringify(plan)))).toBe(true);
      const placed = plan.timetable
        .filter(({ status }) => status !== "frozen" && status !== "elsewhere")
        .map(({ prd }) => prd);
      expect([...placed, ...plan.overflow]).toEqual(
        ids.filter((id) => placed.includes(id) || plan.overflow.includes(id)),
      );
      const slots = evening
        .book(ids)
        .existing.entries.map(({ slot }) => slot)
        .sort();
      expect(slots.every((slot, index) => index === 0 || slot - slots[index - 1] >= 2 * HOUR)).toBe(true);
    }
    while (evening.now < at("07:30")) {
      expect(evening.changes(edits.at(-1).ids)).toEqual([]);
      evening.advanceTo(evening.now + 23 * MINUTE);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});
