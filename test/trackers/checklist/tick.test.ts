import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fingerprintOf } from "../../../src/model/wording.ts";
import { plan } from "../../kit/specs.mjs";

const TASKS = `## Phase 1: Store
- [ ] T001 Add the column
- [ ] T002 Refuse long notes
  - [ ] Count the bytes
- [ ] T003 [MANUAL] Try it
- [ ] Run the tests

## Phase 2: Show
- [ ] T004 Show the note
- [ ] Run the tests
`;
const ticked = (text) => [...text.matchAll(/\[x\] (\S+)/gi)].map(([, word]) => word).join(" ");

test("a slice ticks its own boxes, in the format's case unless the file has one", async () => {
  const { tick } = await plan("spec-kit", TASKS);
  expect(tick("2")).toBe(TASKS.replace("[ ] T004", "[X] T004").replace(/\[ \]( Run the tests\n)$/, "[X]$1"));
  expect(tick("2", { onBranch: TASKS.replace("[ ]", "[x]") })).toContain("[x] T004");
});

test("however a file is saved, a tick changes one character, and not the slice's fingerprint", async () => {
  const saved = fc.record({
    bom: fc.constantFrom("", "\uFEFF"),
    eol: fc.constantFrom("\n", "\r\n", "\r", "  \n", "\n\n"),
    marker: fc.constantFrom("- ", "* ", "1. ", "-\u00a0", "-\t"),
    mark: fc.constantFrom(" ", "", "~", "\u00a0", "🚧"),
  });
  const holds = fc.asyncProperty(
    saved,
    fc.constantFrom("spec-kit", "openspec", "kiro"),
    async ({ bom, eol, marker, mark }, format) => {
      const file = (first) =>
        bom +
        [
          "## 1. Café 🎯",
          `${marker}[${first}] 1.1 Größe`,
          `${marker}[x] 1.2 B`,
          "## 2. C",
          `${marker}[${mark}] 2.1 D`,
        ].join(eol);
      const before = await plan(format, file(mark));
      expect([before.open, before.tick("1")]).toEqual([["1", "2"], file("x")]);
      const after = await plan(format, file("x"));
      expect([after.open, fingerprintOf(after.prd.slices[0])]).toEqual([["2"], fingerprintOf(before.prd.slices[0])]);
    },
  );
  await fc.assert(holds, { seed: 1, numRuns: 150 });
});

test.each([
  ["Add the column", "Add two columns"],
  ["Add the column\n", "Add the column\n  - in orders\n"],
  ["Store\n", "Store\nGoal: keep notes.\n"],
])("changing %j to %j changes the fingerprint", async (from, to) => {
  const [before, after] = await Promise.all([TASKS, TASKS.replace(from, to)].map((tasks) => plan("spec-kit", tasks)));
  expect(fingerprintOf(after.prd.slices[0])).not.toBe(fingerprintOf(before.prd.slices[0]));
});

test.each([
  [[], "T001 T002 Count Run"],
  [["T001"], "T002 Count Run"],
  [["t-001: no database here"], "T002 Count Run"],
  [["T001, T002"], "Run"],
  [["- [ ] T002 Refuse long notes"], "T001 Run"],
  [["count the bytes"], "T001 Run"],
  [["T003"], "T001 T002 Count Run"],
  [["T00"], ""],
  [["the part about the database"], ""],
])("with %j left, the ticks are %j", async (left, expected) => {
  expect(ticked((await plan("spec-kit", TASKS)).tick("1", { left }))).toBe(expected);
});

test("the PR's list has what the branch leaves open of the built slices, and all that is a person's", async () => {
  const { tick, leftOpen } = await plan("spec-kit", TASKS);
  expect(leftOpen(tick("1", { left: ["T001"] }), "1")).toEqual({
    byAgent: ["T001 Add the column"],
    forPerson: ["T003 [MANUAL] Try it"],
  });
});

test("Kiro's parent is ticked with the last of its required children", async () => {
  const { tick } = await plan(
    "kiro",
    "- [-] 1. A\n- [ ] 1.1 B\n- [ ] 1.2 C\n- [ ]* 1.3 D\n- [ ] 2. E\n- [ ] 2.1 F\n- [ ] 2.2 Manual test\n- [ ] 3. G",
  );
  expect([tick("1"), tick("1", { left: ["1.2"] }), tick("1", { left: ["1"] }), tick("2")].map(ticked)).toEqual([
    "1. 1.1 1.2",
    "1.1",
    "",
    "2.1",
  ]);
});

test.each([
  ["a box that the slice did not have", TASKS.replace("- [ ] T004", "- [ ] T009 New\n- [ ] T004"), "T004 Run"],
  ["a box in other words", TASKS.replace("Show the note", "Hide the note"), "Run"],
  ["other numbers", TASKS.replace("Phase 1", "Phase 2").replace("Phase 2: Show", "Phase 3: Show"), "T004 Run"],
  ["another title", TASKS.replace(": Show", ": Page"), "T004 Run"],
  ["another slice under its number", TASKS.replace(": Show", ": Mail").replace("Show the note", "Mail it"), ""],
])("where the branch's file has %s, only what was asked is ticked", async (_, onBranch, expected) => {
  expect(ticked((await plan("spec-kit", TASKS)).tick("2", { onBranch }))).toBe(expected);
});

describe("a conflict", () => {
  const edit = (text) =>
    text.replace("Add the column", "Add two columns").replace("- [ ] T002", "- [ ] T009 New\n- [ ] T002");

  test("keeps the edits and the ticks, but for the tick of a reworded box", async () => {
    const { tick, merge } = await plan("spec-kit", TASKS);
    const expected = edit(TASKS)
      .replace(/\[ \] (T002|Count)/g, "[X] $1")
      .replace("[ ] Run", "[X] Run");
    expect(merge({ base: TASKS, ours: tick("1"), theirs: edit(TASKS) })).toBe(expected);
    expect(merge({ base: TASKS, ours: edit(TASKS), theirs: tick("1") })).toBe(expected);
  });

  test("leaves a parent open that has gained a child", async () => {
    const base = "- [ ] 1. A\n- [ ] 1.1 B\n";
    const { tick, merge } = await plan("kiro", base);
    expect(ticked(merge({ base, ours: tick("1"), theirs: `${base}- [ ] 1.2 C\n` }))).toBe("1.1");
  });

  test("is not resolved where both sides have changed words", async () => {
    const { tick, merge } = await plan("spec-kit", TASKS);
    expect(merge({ base: TASKS, ours: `${tick("1")}More.\n`, theirs: edit(TASKS) })).toBeUndefined();
  });
});
