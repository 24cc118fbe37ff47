import { expect, test } from "vitest";
import { readSince, tally } from "../../src/status/report/tally.ts";
import { DONE, entry, OWN, pull } from "./facts.mjs";

test.each([
  ["1d", "2027-01-14"],
  ["30d", "2026-12-16"],
  ["2 weeks", "2027-01-01"],
  ["1y", "2026-01-15"],
  ["2026-02-28", "2026-02-28"],
])("--since %s", (text, night) => {
  expect(readSince(text, "2027-01-15")).toBe(night);
});

test.each(["", "30", "5m", "-1d", "2026-02-30", "2026-13-01", "9999y"])("--since %j is refused", (text) => {
  expect(() => readSince(text, "2027-01-15")).toThrow("not a span of time");
});

test("a PR counts once, for the night of its first run", () => {
  const merged = pull({ state: "merged" });
  const { totals, nights } = tally([
    { entry: entry({ ...OWN, ...DONE, dollars: 0.1 }), state: "done", pull: merged },
    {
      entry: entry({ ...OWN, ...DONE, todo: "red-ci", dollars: 0.2 }, { night: "2027-01-15" }),
      state: "done",
      pull: merged,
    },
  ]);
  expect(totals).toMatchObject({ runs: 2, merged: 1, followUps: 1, dollars: 0.3, hours: undefined, tokens: undefined });
  expect(nights.map(({ totals, results }) => [totals.merged, results.merged])).toEqual([
    [1, 1],
    [0, 1],
  ]);
});

test("misses that differ only in their times are one cause", () => {
  const missed = (reason) => ({ entry: entry({ claim: "tracking", missed: reason }), state: "missed" });
  const halted = { entry: entry({ outcome: "halt-3a", cause: "budget" }), state: "halted" };
  expect(
    tally([halted, missed("The machine slept from 03:10."), missed("The machine slept from 04:55 to 07:00.")]).causes,
  ).toEqual([
    { state: "missed", cause: "the machine slept", runs: 2 },
    { state: "halted", cause: "the budget was spent", runs: 1 },
  ]);
});

test("the cost of a merged PR is taken over the runs that have a price", () => {
  const merged = (number, fields) => ({
    ...{ entry: entry({ ...DONE, ...fields }), state: "done" },
    pull: pull({ number, state: "merged" }),
  });
  const failed = { entry: entry({ outcome: "halt-3a", dollars: 1 }), state: "halted" };
  const { totals } = tally([merged(1, { dollars: 3 }), merged(2), merged(3), failed]);
  expect(totals).toMatchObject({ merged: 3, priced: 2, dollars: 4, dollarsPerMerge: 4 });
});
