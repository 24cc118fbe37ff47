import { expect, test } from "vitest";
import { DAY, HOUR } from "../../../src/core/time.ts";
import { buildQueue } from "../../../src/plan/queue/queue.ts";
import { WORKERS } from "../../../src/runners/routines/workers/index.ts";
import { at, Evening } from "../../kit/evening.mjs";

function standing({ existing, now }, worker = "afk-worker") {
  const [{ reasons, stale }] = buildQueue(existing, WORKERS[worker], now);
  return stale ? "stale" : reasons.map(({ code }) => code).join() || "queueable";
}

test.each([
  ["queueable", () => {}],
  ["not-tracking", (e) => Object.assign(e.prd("1"), { role: "other" })],
  ["no-ready-slices", (e) => Object.assign(e.prd("1").slices[0], { type: "hitl" })],
  ["open-pr", (e) => e.existing.openPrs.set("1", { number: 7, url: "u" })],
  ["claimed", (e) => e.book("1")],
  ["wrong-layout", (e) => Object.assign(e.prd("1"), { ownWorkersOnly: "the folder has no number" })],
])("a PRD is %s", (expected, change) => {
  const evening = new Evening("1");
  change(evening);
  expect(standing(evening)).toBe(expected);
});

test("the built-in worker takes the layouts of afk's own workers", () => {
  const evening = new Evening("1");
  Object.assign(evening.prd("1"), { role: "ready-for-agent", ownWorkersOnly: "the folder has no number" });
  evening.prd("1").slices[0].type = "unmarked";
  expect([standing(evening), standing(evening, "builtin")]).toEqual([
    "wrong-layout,not-tracking,no-ready-slices",
    "queueable",
  ]);
});

test("a claim is stale a day after its ledger commit, unless a worker touched it", () => {
  const evening = new Evening("1").book("1");
  expect(standing(evening.advanceTo(at("18:00") + DAY - 1))).toBe("claimed");
  expect(standing(evening.advanceTo(at("18:00") + DAY))).toBe("stale");
  evening.entry("1").phase = "working";
  expect(standing(evening)).toBe("claimed");
});

test("without an entry a claim's age counts from its slot, and with no slot it stays", () => {
  const evening = new Evening("1").book("1");
  evening.existing.entries = [];
  expect(standing(evening.advanceTo(at("20:07") + DAY - HOUR))).toBe("claimed");
  expect(standing(evening.advanceTo(at("20:07") + DAY))).toBe("stale");
  evening.prd("1").mark = undefined;
  expect(standing(evening)).toBe("claimed");
  evening.existing.intents = [{ prd: "1" }];
  expect(standing(evening)).toBe("stale");
});

test("a result is a claim until it is reconciled", () => {
  const evening = new Evening("1").book("1");
  evening.prd("1").role = "tracking";
  evening.entry("1").phase = "ended";
  expect(standing(evening)).toBe("claimed");
  evening.entry("1").reconciled = true;
  expect(standing(evening)).toBe("queueable");
});
