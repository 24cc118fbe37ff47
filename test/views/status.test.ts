import { expect, test } from "vitest";
import { widthOf } from "../../src/views/layout.ts";
import { renderStatus } from "../../src/views/status.ts";
import { renderRun } from "../../src/views/status-run.ts";
import { detailOf } from "../../src/views/status-words.ts";
import { EVENING, NIGHT, SLOTS, ZONE } from "../kit/fixtures.mjs";
import { after, entry, OWN, prd, run, slice } from "../status/facts.mjs";

const score = { toMerge: 0, needYou: 2, missed: 0, underWay: 0, booked: 0, over: 0, halted: 0, unknown: 0 };
const reportOf = (runs) => ({
  ...{ repo: "acme/shop", at: EVENING, timezone: ZONE, runs, nights: [{ night: NIGHT, score }] },
  ...{ mergeOrder: [], toReconcile: 0, broken: [], unchecked: [] },
});

test.each([
  ["words", "a long question ".repeat(20)],
  ["one word", "x".repeat(300)],
  ["Chinese", "发票上的增值税".repeat(30)],
  ["an indented line", `    ${"code ".repeat(40)}`],
])("%s fit 80 columns, and a question loses nothing", (_, text) => {
  const halts = [{ entry: entry(), slice: slice("01"), question: `${text}?` }];
  const asking = run({ outcome: "halt-3d", id: "a-folder-with-a-long-name" }, { halts, prd: prd({ title: text }) });
  const report = reportOf([asking]);
  for (const lines of [renderStatus(report), renderRun(asking, report, [text])]) {
    expect(lines.filter((line) => widthOf(line) > 80)).toEqual([]);
    expect(lines.join("").replace(/\s/g, "")).toContain(`${text.replace(/\s/g, "")}?`);
  }
});

test("a slot after midnight has its own date", () => {
  const booked = [SLOTS[0], SLOTS[3]].map((slot) => run({ slot }, { now: after(-120) }));
  expect(renderStatus(reportOf(booked)).slice(2)).toEqual([
    "… 001  One  starts 20:07",
    "… 001  One  starts Fri 15 Jan 02:07",
  ]);
});

test("a dead afk work is explained once", () => {
  const observation = { state: "dead", unattended: true, reason: "afk work is not running." };
  const lines = renderStatus(
    reportOf([SLOTS[0], SLOTS[1]].map((slot) => run({ ...OWN, slot }, { observation, now: after(-120) }))),
  );
  expect(lines.slice(2).map((line) => line.trim())).toEqual([
    "✗ 001  One  booked for 20:07, but will not start",
    "afk work is not running.",
    "afk work",
    "✗ 001  One  booked for 22:07, but will not start",
  ]);
});

test.each([
  ["America/New_York", "2027-03-14T07:07:00Z", "Sun 14 Mar 03:07"],
  ["America/New_York", "2027-11-07T06:07:00Z", "Sun 7 Nov 01:07"],
  ["Asia/Kathmandu", SLOTS[0], "06:52"],
  ["Pacific/Kiritimati", SLOTS[5], "Sat 16 Jan 01:07"],
])("in %s, a slot at %s starts %s", (timezone, slot, words) => {
  const report = { ...reportOf([run({ slot }, { now: after(-120) })]), timezone };
  expect(renderStatus(report)[2]).toBe(`… 001  One  starts ${words}`);
});

test("a score that does not fit beside its night has a line of its own", () => {
  const nights = [{ night: NIGHT, score: { ...score, toMerge: 1, missed: 1, underWay: 1, booked: 1 } }];
  expect(renderStatus({ ...reportOf([run({})]), nights }).slice(0, 2)).toEqual([
    "acme/shop · night of Thu 14 Jan",
    "1 to merge, 2 need you, 1 missed, 1 under way, 1 booked",
  ]);
});

test.each([
  ["the machine was off", "The machine was off."],
  ["afk work was not running", "afk work was not running."],
  ["tax.ts is locked", "tax.ts is locked."],
])("the reason %j reads %j", (missed, sentence) => {
  expect(detailOf(run({ claim: "tracking", missed }))).toBe(sentence);
});

test("a run in full says a report of one line once", () => {
  const fields = { outcome: "halt-3d", rca: "|\n  Slice 01 asks: Which rate?\n  1. Billing" };
  const question = "Which rate?\n1. Billing";
  const asking = run(fields, { halts: [{ entry: entry(fields), slice: slice("01"), question }] });
  expect(renderRun(asking, reportOf([asking]), []).filter((line) => line.includes("Which rate?"))).toHaveLength(1);
});

test("a slice that failed shows its cause, and where the check's output is", () => {
  const fields = { ...OWN, outcome: "halt-3d", cause: "slice-failed", rca: "|\n  Slice 01 failed.\n  Did you mean x?" };
  const halts = [{ entry: entry(fields), slice: slice("01"), question: entry(fields).rca }];
  expect(
    renderStatus(reportOf([run(fields, { halts })]))
      .slice(2)
      .map((line) => line.trim()),
  ).toEqual(["✗ 001  One  halted on slice 01", "Slice 01 failed.", "All of it: afk status 001", 'afk answer 001 "…"']);
});

test("a long reason keeps the edit at its end", () => {
  const rca = `${"The check fails on main. ".repeat(20)}Add this to afk.yaml: \`copy: [.env.test]\`.\n\nIts output`;
  expect(detailOf(run({ outcome: "halt-3a", cause: "red-at-start", rca }))).toMatch(/`copy: \[\.env\.test\]`\.$/);
});

test.each([
  ["Gift cards", ["✓ 001  Gift cards  #500, checked, inspected, CI passed  41 min  $3.10"]],
  [
    "Gift cards at checkout",
    ["✓ 001  Gift cards at checkout  #500, checked, inspected, CI passed", "       41 min  $3.10"],
  ],
])("at 80 columns, the ready PR of %j shows its time and cost", (title, lines) => {
  const base = run({});
  const ready = {
    ...{ ...base, title, standing: "ready", checked: "abc", inspected: true, dollars: 3.1 },
    ...{ startedAt: "2027-01-15T01:07:00Z", endedAt: "2027-01-15T01:48:00Z" },
    pr: { number: 500, url: "https://example.com/500", state: "open", ci: "passed", conflicts: [], clashes: [] },
  };
  expect(renderStatus(reportOf([ready])).slice(2, 2 + lines.length)).toEqual(lines);
});
