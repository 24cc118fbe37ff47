import { expect, test } from "vitest";
import { inspectionIn } from "../../../src/run/inspector/verdict.ts";

const met = { text: "It adds", met: true, evidence: "a.js:1" };
const read = (answer) => inspectionIn(answer, (text) => text);

test.each([
  [undefined],
  [[]],
  [{ criteria: [] }],
  [{ criteria: "all met" }],
  [{ criteria: [null] }],
  [{ criteria: [{ ...met, met: "false" }] }],
  [{ criteria: [{ ...met, text: " " }] }],
  [{ criteria: [met], problems: "A leftover script" }],
  [{ criteria: [met], problems: ["A leftover script"] }],
])("%j is no verdict", (answer) => {
  expect(read(answer)).toBeTypeOf("string");
});

test("a doubt is cleared only with a reason", () => {
  const cleared = [{ doubt: "unproven", why: "" }, { doubt: "tests-changed", why: "Asked for" }, null];
  expect(read({ criteria: [met], cleared }).cleared).toEqual([cleared[1]]);
});

test("a flood of criteria cannot push out the one that is not met", () => {
  const unmet = { ...met, met: false };
  expect(read({ criteria: [...Array(5000).fill(met), unmet] }).criteria).toContainEqual(unmet);
});
