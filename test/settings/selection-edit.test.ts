import { expect, test } from "vitest";
import { parse } from "yaml";
import { withNote, withoutItem } from "../../src/settings/selection/edit.ts";

const NOTE = 'Which: "a" # or b?\nAnswer: {a}, [b] \\ ✓';
const itemsOf = (text) => parse(text, { schema: "failsafe" }).prds ?? [];

const LISTS = {
  plain: "prds:\n  - 001 # first\n  - 002 # second\n  # - 009\n  - 003\n",
  "with no margin and no last line end": "prds:\n- 001 # first\n- '003'\n- \"002\" # second",
  "with Windows line ends": "prds:\r\n  - 001 # first\r\n  - prd: 002 # second\r\n    model: opus\r\n  - 003\r\n",
  "with a block note": "prds:\n  - 001 # first\n  - prd: 002 # second\n    note: |\n      Old\n\n      text\n  - 003\n",
  "with an empty note": "prds:\n  - 001 # first\n  - note:\n    prd: 002 # second\n  - 003\n",
  "with braces": "prds:\n  - 001 # first\n  - { prd: 002, model: opus } # second\n  - 003\n",
  "on one line": "prds: [001, 002, 003] # first # second\n",
};

test.each(Object.entries(LISTS))("a note goes into a list %s, and all else stays", (_name, list) => {
  const before = `# Tonight\nnight: 2027-01-14\n${list}`;
  const after = withNote(before, "002", NOTE);
  const noted = (item) => ((item.prd ?? item) === "002" ? { ...(item.prd && item), prd: "002", note: NOTE } : item);
  expect(itemsOf(after)).toEqual(itemsOf(before).map(noted));
  expect(after).toMatch(/^# Tonight\n.*# first.*# second/s);
});

test.each(Object.entries(LISTS))("a PRD is dropped from a list %s", (_name, list) => {
  const after = withoutItem(list, "002");
  expect(itemsOf(after)).toEqual(["001", "003"]);
  expect(after).toMatch(/# first.*# second/s);
});

test("a PRD that has left the file meanwhile is an error", () => {
  expect(() => withNote(LISTS.plain, "009", NOTE)).toThrow("no longer lists 009");
});

test("an item in an editor's smart quotes takes its note", () => {
  expect(withNote("prds:\n  - { prd: “041” }\n", "041", "Yes")).toBe('prds:\n  - { prd: “041”, note: "Yes" }\n');
});
