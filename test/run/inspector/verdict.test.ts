import { expect, test } from "vitest";
import { listedCriteria } from "../../../src/run/inspector/criteria.ts";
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

test("a criterion with null is not verified, with or without a reason", () => {
  const criteria = [
    { ...met, met: null },
    { text: "It rounds", met: null, evidence: "" },
  ];
  expect(read({ criteria }).criteria).toEqual(criteria);
});

test("the last of a long list must be judged too", () => {
  const slices = [{ text: Array.from({ length: 201 }, (_, index) => `- [ ] Case ${index + 1}`).join("\n") }];
  const answer = { criteria: Array.from({ length: 200 }, (_, index) => ({ ...met, text: `[${index + 1}] Fine` })) };
  const { criteria } = inspectionIn(answer, (text) => text, listedCriteria({ text: "", slices }, slices));
  expect([criteria.length, criteria[0]]).toMatchObject([201, { text: "Case 201", met: null }]);
});
