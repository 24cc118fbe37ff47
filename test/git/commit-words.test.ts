import { expect, test } from "vitest";
import { conventional } from "../../src/git/commit-words.ts";

test.each([
  ["Book 012 for the night of 2027-01-14", "chore(afk): book 012 for the night of 2027-01-14\n"],
  ["PRD 012:\nreleased.", "chore(afk): prd 012: released\n"],
  ["feat(cart): add gift cards", "feat(cart): add gift cards\n"],
])("%j", (subject, message) => expect(conventional(subject)).toBe(message));

test("a long subject is cut at a word, and stands whole in the body", () => {
  const subject = `Schedule ${"gift-cards-at-checkout, ".repeat(6)}and ${"x".repeat(100)}`;
  const [header, blank, ...body] = conventional(subject).split("\n");
  expect([header, blank]).toEqual(["chore(afk): schedule gift-cards-at-checkout, gift-cards-at-checkout", ""]);
  expect(body.join("").replaceAll(" ", "")).toBe(subject.replaceAll(" ", ""));
  expect(Math.max(...body.map((line) => line.length))).toBeLessThanOrEqual(72);
});
