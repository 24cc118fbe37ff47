import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { editSelection, withNote, withNoteLine, withoutItem } from "../../src/settings/selection/edit.ts";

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

const SAVED = '# café\nnight: 2027-01-14\nprds: [{ prd: "041", note: Old }]\n';

function savedAs(bytes) {
  const root = mkdtempSync(join(tmpdir(), "afk-edit-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const file = join(root, "tonight.afk.yaml");
  writeFileSync(file, bytes);
  return { answer: () => editSelection(root, (text) => withNoteLine(text, "041", "New")), file };
}

test.each(["utf8", "utf16le"])("a file in %s with a BOM gets the answer below its note", (encoding) => {
  const { answer, file } = savedAs(Buffer.from(`\uFEFF${SAVED}`, encoding));
  answer();
  expect(readFileSync(file, "utf8")).toBe(SAVED.replace("Old", '"Old\\nNew"'));
});

test("a file with a Latin-1 byte in a comment is refused, and stays as it is", () => {
  const { answer, file } = savedAs(Buffer.from(SAVED, "latin1"));
  expect(answer).toThrow("tonight.afk.yaml is not UTF-8 text");
  expect(readFileSync(file, "latin1")).toBe(SAVED);
});
