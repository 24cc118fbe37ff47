import { expect, test } from "vitest";
import { bookingsOf } from "../../../src/plan/bookings.ts";
import { choose } from "../../../src/settings/init/choose.ts";
import { OwnEvening } from "./own.mjs";

const MISSED = { phase: "released", outcome: undefined };

function chosen(evening, wishes) {
  const all = { named: [], all: false, overflow: [], ...wishes };
  const { selected, offered, notes } = choose(all, evening.queue(), new Map(), evening.existing, evening.now);
  return { selected: selected.map(({ id }) => id).join(""), offered: offered.map(({ id }) => id).join(""), notes };
}

/** These runs as one night, in this order. */
function lastNight(evening, runs) {
  for (const [index, [id, fields]] of runs.entries())
    evening.ran(id, { night: "2027-01-13", slot: Date.parse("2027-01-13T20:07:00Z") + index, ...fields });
}

test("named PRDs come first, then what the last night left in its order, then overflow; other follow-ups are offered", () => {
  const evening = new OwnEvening("1234567");
  const answers = [{ slice: "01", question: "Which?", answer: "This." }];
  evening.ran("7", MISSED);
  lastNight(evening, [
    ["4", { outcome: "halt-3a", cause: "window" }],
    ["1", { closed: ["01"] }],
    ["3", { outcome: "halt-3d", needsInfo: ["01"], answers }],
    ["2", MISSED],
  ]);
  evening.pull("1").conflicts = true;
  expect(chosen(evening, { named: ["6"], overflow: ["5"] })).toMatchObject({ selected: "64325", offered: "17" });
});

test("a run that was twice cut short with nothing to show is only offered", () => {
  const evening = new OwnEvening("1");
  evening.ran("1", { outcome: "halt-3a", cause: "budget" });
  expect(chosen(evening).selected).toBe("1");
  evening.ran("1", { outcome: "halt-3a", cause: "budget" });
  expect(chosen(evening)).toMatchObject({ selected: "", offered: "1" });
});

test.each([
  ["a dead worker", { phase: "working", outcome: undefined }, ""],
  ["a cloud run that could try nothing", { outcome: "halt-3a" }, ""],
  ["a success with nothing to show", {}, ""],
  ["the budget", { outcome: "halt-3a", cause: "budget" }, ""],
  ["a red default branch", { outcome: "halt-3a", cause: "red-at-start" }, "1"],
  ["a lost login", { outcome: "halt-3a", cause: "signed-out" }, "1"],
])("--all after twice %s", (_how, fields, selected) => {
  const evening = new OwnEvening("1");
  evening.ran("1", fields);
  expect(chosen(evening, { all: true }).selected).toBe("1");
  evening.ran("1", fields);
  expect([chosen(evening, { all: true }).selected, chosen(evening, { named: ["1"] }).selected]).toEqual([
    selected,
    "1",
  ]);
});

test("an answer is carried over although another run has come since its question", () => {
  const evening = new OwnEvening("1");
  evening.addSlice("1");
  const answers = [{ slice: "02", question: "Which?", answer: "This." }];
  evening.ran("1", { outcome: "halt-3d", closed: ["01"], needsInfo: ["02"], answers });
  evening.ran("1", { assignment: { todo: ["review"] } });
  evening.pull("1");
  expect(chosen(evening).selected).toBe("1");
});

test("a run whose PR has been closed is only offered", () => {
  const evening = new OwnEvening("1");
  evening.ran("1", { outcome: "halt-3a", cause: "window", closed: ["01"] });
  evening.pull("1", { state: "closed" });
  expect(chosen(evening)).toMatchObject({ selected: "", offered: "1" });
});

test("a teammate's missed run and a cancelled booking are not carried over", () => {
  const evening = new OwnEvening("12");
  lastNight(evening, [
    ["1", { ...MISSED, mine: false }],
    ["2", { ...MISSED, listed: false }],
  ]);
  expect(chosen(evening).selected).toBe("");
});

test("a stack is put in order, with the base that it needs", () => {
  const evening = new OwnEvening("123").block("1", "2").block("2", "3");
  expect([chosen(evening, { named: ["1"] }).selected, chosen(evening, { all: true }).selected]).toEqual(["321", "321"]);
});

test("a base that was missed goes before the booking that builds on it", () => {
  const evening = new OwnEvening("123").block("3", "1");
  evening.book("2");
  evening.existing.entries.push({
    ...evening.entry("2"),
    id: "3",
    trigger: "trig_3",
    slot: evening.entry("2").slot + 1,
  });
  const bookings = bookingsOf(evening.existing, [evening.selection.night], evening.now);
  const wishes = { named: [], all: false, overflow: [] };
  const { selected } = choose(wishes, evening.queue(), bookings, evening.existing, evening.now);
  expect(selected.map(({ id }) => id)).toEqual(["2", "1", "3"]);
});

test("a dead worker's PRD is carried over also once it is released, and a stopped run is not", () => {
  const evening = new OwnEvening("12");
  lastNight(evening, [
    ["1", { phase: "working", outcome: undefined, dismissed: true }],
    ["2", { outcome: "halt-3a", cause: "stopped", dismissed: true }],
  ]);
  expect(chosen(evening).selected).toBe("1");
});

test("--all leaves out what is in somebody's hands, and what builds on that", () => {
  const evening = new OwnEvening("123").block("2", "1");
  evening.prd("1").warnings = [{ code: "assigned", message: "It is assigned to colleague" }];
  expect(chosen(evening, { all: true })).toMatchObject({
    selected: "3",
    notes: ["--all left out 1: It is assigned to colleague", "--all left out 2: It builds on 1, which is left out"],
  });
});

test("--all leaves out finished-looking work only where all that would run looks so", () => {
  const evening = new OwnEvening("12");
  evening.addSlice("2");
  for (const id of "12") {
    evening.prd(id).slices[0].looksFinished = true;
    evening.prd(id).warnings = [{ code: "looks-finished", message: "Every box of slice 01 is ticked" }];
  }
  expect(chosen(evening, { all: true }).selected).toBe("2");
});
