import { expect, test } from "vitest";
import { subjectOf, typeOf } from "../../../src/run/conventions/titles.ts";

test.each([
  ["conventional", "[Bug]: Totals are off.", "fix: totals are off"],
  ["conventional", "🐛 Bug report - API drops a cent", "fix: API drops a cent"],
  ["conventional", "[Feature request] Gift cards", "feat: gift cards"],
  ["conventional", "docs(cart)!: Explain VAT", "docs(cart)!: explain VAT"],
  ["conventional", "[cart] Debug mode", "feat: [cart] Debug mode"],
  ["conventional", "fix([skip ci]): round", "fix: round"],
  ["conventional", "feat(@dana, closes #7): round", "feat: round"],
  ["conventional", "fix: `#7` rounds", "fix: `issue 7` rounds"],
  ["capital", "feat(cart): add coupons", "Add coupons"],
  ["capital", "useCart keeps its items", "useCart keeps its items"],
  ["small", "Add coupons", "add coupons"],
])("with %s subjects, %j is %j", (subjects, title, subject) => {
  expect(subjectOf({ subjects }, typeOf({ title, text: "" }), title)).toBe(subject);
});

test("a bug is known by its label or a field, and its fix is no feat", () => {
  const plain = { title: "Totals", text: "No bug here." };
  const types = [plain, { ...plain, isBug: true }, { ...plain, text: "**Category:** bug" }].map((one) => typeOf(one));
  expect(types).toEqual(["feat", "fix", "fix"]);
  expect(subjectOf({ subjects: "conventional" }, "fix", "feat(cart): round")).toBe("fix(cart): round");
});
