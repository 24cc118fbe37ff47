import { expect, test } from "vitest";
import { idInLedger } from "../../src/model/names.ts";
import { anchorOf } from "../../src/views/page/cards.ts";

const runs = ["003", "023", "add-notes", "20270114-120000"].map((id) => ({ id }));

test.each([
  ["23", "023"],
  [".scratch/023-billing/", "023"],
  ["specs/003-notes/tasks.md", "003"],
  ["specs/20270114-120000-notes", "20270114-120000"],
  ["openspec/changes/add-notes/", "add-notes"],
])("status and logs take %s for %s", (name, id) => {
  expect(idInLedger(name, runs)).toBe(id);
});

test("a name with no run is refused", () => {
  expect(() => idInLedger("specs/004-x", runs)).toThrow('The ledger has no run of "specs/004-x"');
});

test("ids in another script get anchors of their own on the page", () => {
  expect(anchorOf("登录")).not.toBe(anchorOf("搜索"));
});
