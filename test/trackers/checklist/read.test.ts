import { describe, expect, test } from "vitest";
import { plan } from "../../kit/specs.mjs";

describe("a box", () => {
  test.each([
    "- [ ] A",
    "* [ ] A",
    "+ [ ] A",
    "1. [ ] A",
    "12) [ ] A",
    "- [] A",
    "- [  ] A",
    "-[ ]A",
    "- [-] A",
    "- [~] A",
    "\t- [ ] A",
    "-\u00a0[\u00a0] A",
  ])("%j is open", async (line) =>
    expect(await plan("openspec", `## 1. Work\n\n${line}\n`)).toMatchObject({ todo: ["A"], warnings: [] }),
  );

  test.each([
    "- [x] A",
    "- [X] A",
    "- [ x] A",
    "- [P] marks parallel work",
    "- [1](./one.md)",
    "- [a][ref]",
    "- [ ]* A",
    "- [ ]\\* A",
    "- [ ] 1.2* A",
    "```\n- [ ] A\n```",
    "````md\n```\n- [ ] A\n```\n````",
    "<!--\n- [ ] A\n-->",
    "<!-- - [ ] A -->",
  ])("%j is no work", async (text) => {
    expect(await plan("openspec", `## 1. Work\n\n${text}\n- [ ] B\n`)).toMatchObject({ todo: ["B"], warnings: [] });
  });

  test("in bold, straight after its brackets, is not optional", async () => {
    expect((await plan("kiro", "- [ ]**1. Store notes**")).open).toEqual(["1"]);
  });
});

describe("a person's task", () => {
  const whose = async (text) =>
    (await plan("spec-kit", `## Phase 1: A\n- [ ] ${text}`)).todo.length ? "agent" : "person";

  test.each([
    "T005 [MANUAL] Try it on a phone",
    "T005 [P] [US1] Try it on a phone (manual)",
    "**T005** [HITL] Choose the colours",
    "1.2 Add paging (deferred to v2)",
    "T005 Add paging — DEFERRED",
    "T005 SKIPPED: add paging",
    "~~T005 Add paging~~",
    "T005 ~~Add paging~~",
    "T005a [US2] Manually check the mail",
    "3.1 **Manual QA** on staging",
    "T005: Run a manual smoke test",
    "5.3 人工验证：端到端流程",
    "Вручную проверить форму",
    "T020 Run quickstart.md validation",
    "T012 Commit + push",
    "4.1 Commit all changes",
    "4.2 Open a pull request against main",
    "4.2 Merge to main",
    "4.3 Run `openspec archive add-notes`",
    "4.4 Archive the change",
  ])("is %j", async (text) => expect(await whose(text)).toBe("person"));

  test.each([
    "T005 Write the user manual",
    "T005 Add a switch (manual override)",
    "T005 Count the rows (skipped rows too)",
    "T005 Add the SKIPPED status",
    "T005 Parse the `[MANUAL]` tag",
    "T005 Let users refresh manually",
    "T005 Update quickstart.md",
    "T005 Commit the transaction after each batch",
    "T005 Create a PR template",
    "T005 Archive old orders",
    "T005 Deploy script for staging",
    "1.1 人工智能模型接入",
    "4.3 openspec validate --strict",
  ])("is not %j", async (text) => expect(await whose(text)).toBe("agent"));

  test("takes its children and its section with it, and blocks nothing", async () => {
    const tasks =
      "## 1. A\n- [ ] Manual test\n  - [ ] Log in\n## 2. Manual testing\n- [ ] Click\n## 3. Manual entry\n- [ ] Add the form";
    const { prd, open } = await plan("openspec", tasks);
    expect(open).toEqual(["3"]);
    expect(prd.slices.map(({ boxes, blockers }) => [boxes.forPerson, blockers])).toEqual([
      [["Manual test", "Log in"], []],
      [["Click"], []],
      [[], []],
    ]);
  });
});

describe("slices", () => {
  const under = (...headings) => headings.map((heading) => `${heading}\n- [ ] T1 Do it\n`).join("\n");

  test.each([
    [["## Phase 1: Setup", "## Phase 2: Story"], "1 2"],
    [["## 🎯 **Phase 3.1** – Setup", "## Phase 3.2 Core"], "3.1 3.2"],
    [["## Fase 2: Base", "## Этап 4. Основа", "## 阶段5：基础", "## 第6阶段 收尾"], "2 4 5 6"],
    [["## Storage", "## Top 10 pages", "## OAuth2 setup", "## 2027 prices"], "1 2 3 4"],
    [["## Tasks\n### 4. Storage", "### 5. Page"], "4 5"],
    [["## Tasks\n### Storage", "### Page"], "1 2"],
    [["## Phase 1: A\n### Tests", "### Implementation", "## Phase 2: B"], "1 2"],
    [["# Phase 1: A", "# Phase 2: B"], "1 2"],
    [["# 007 tasks"], "1"],
    [["", "## 1. Storage"], "1-2 1"],
    [["## 1. A", "## 01. B", "## 1. C"], "1 01-2 1-3"],
    [["## Phase 1: Tests First (TDD)", "## Phase 2: Core", "## Phase 3: Polish"], "1 3"],
    [["## Phase 1: Contract tests\nThese MUST FAIL at first.", "## Phase 2: More tests", "## Phase 3: Core"], "1"],
    [["## Phase 1: Tests", "## Phase 2: Polish"], "1 2"],
    [["## Phase 3: User Story 1 - Run tests\n### Tests\nSee that they FAIL first.", "## Phase 4: B"], "3 4"],
    [["## 1. A", "## 2. Checkpoint", "## 3. Checkpoint storage for models"], "1 3"],
  ])("under %j are %s", async (headings, ids) =>
    expect((await plan("spec-kit", under(...headings))).open.join(" ")).toBe(ids),
  );

  test("each waits for the open one before it, and has its own lines alone", async () => {
    const { prd } = await plan(
      "openspec",
      "## 1. A\nGoal: notes.\n- [ ] One\n  - in src/\n## 2. B\n- [x] Two\n## 3. C\n- [ ] Three\n## Notes\nNone.",
    );
    expect(prd.slices.map(({ blockers }) => blockers)).toEqual([[], [], [{ kind: "slice", index: 0 }]]);
    expect(prd.slices.map(({ text }) => text)).toEqual([
      "## 1. A\nGoal: notes.\n- [ ] One\n  - in src/",
      "## 2. B\n- [x] Two",
      "## 3. C\n- [ ] Three",
    ]);
  });

  test("that are joined have the first one's id, and the title of the one that builds", async () => {
    const tasks =
      "- [ ] 1. Write bug condition exploration test\n- [ ] 2. Write preservation tests\n- [ ] 3. Fix the link\n- [ ] 4. Final checkpoint - all pass\n- [ ] 5. Document it";
    expect((await plan("kiro", tasks)).prd.slices.map(({ id, title }) => `${id} ${title}`)).toEqual([
      "1 Fix the link",
      "5 Document it",
    ]);
  });

  test.each([
    ["- [ ] 1. A\n  - [ ] 1.1 B\n- [ ] 2. C", "1 2", ["1.1 B", "2. C"]],
    ["- [ ] 1. A\n\n\n- [ ] 1.1 B\n- [ ] 1.1.1 C\n- [ ] 1.2 D\n - [ ] 2. E", "1 2", ["1.1.1 C", "1.2 D", "2. E"]],
    ["- [ ] 1. A\n  - [x] 1.1 B\n  - [ ]* 1.2 C", "", []],
    ["- [ ] 1. A\n  - [ ]* 1.1 B", "1", ["1. A"]],
    ["- [ ]* 1. A\n  - [ ] 1.1 B", "", []],
    ["- [ ] 1. A\n- [ ]* 2. B\n- [ ] 3. Checkpoint", "1", ["1. A", "3. Checkpoint"]],
    ["- [ ] 1. Checkpoint\n- [ ] 2. A\n- [ ] 3. B", "1 3", ["1. Checkpoint", "2. A", "3. B"]],
    ["### 1. A\n- [ ] 1.1 (P) B\n- [ ] 1.2 C\n### 2. D\n- [ ] 2.1 E", "1 2", ["1.1 (P) B", "1.2 C", "2.1 E"]],
    ["- [ ] A\n  - [ ] B\n- [ ] C", "1 2", ["B", "C"]],
  ])("in Kiro's %j are %j", async (tasks, ids, todo) => {
    expect(await plan("kiro", tasks)).toMatchObject({ open: ids.split(" ").filter(Boolean), todo, warnings: [] });
  });

  test("in OpenSpec, an open box under a ticked one is work, as its own tool has it", async () => {
    expect((await plan("openspec", "- [x] 1.1 A\n  - [ ] B")).todo).toEqual(["B"]);
  });
});

test.each([
  ["openspec", "- [ ] A\n```\n- [ ] B", ["A"], /^line 2: a code fence is never closed/],
  ["openspec", "- [ ] A\n- \\[ \\] B\n[ ] C\n### [ ] D\n- [WIP] E", ["A"], /^lines 2, 3, 4, 5: what looks like a box/],
  ["openspec", "- [ ] A\n- [✅] B", ["A", "B"], /^line 2: a box has a mark/],
  ["openspec", "## 1. A\n- [ ] A\n## 1. B\n- [ ] B", ["A", "B"], /^line 4: a slice has the number of an earlier one/],
  ["kiro", "- [x] 1. A\n  - [ ] 1.1 B", [], /^line 2: an open box under a ticked task/],
  ["kiro", "- [ ] 1. A\n## Success criteria\n- [ ] It is fast", ["1. A"], /^line 3: open boxes with no ids/],
  ["spec-kit", "## Phase 1: A\n- [ ] T1 A\n## Review\n- [ ] 6 tests pass", ["T1 A"], /^line 4: open boxes with no ids/],
])("in %s, %j is named with its line", async (format, tasks, todo, warning) => {
  expect(await plan(format, tasks)).toMatchObject({ todo, warnings: [expect.stringMatching(warning)] });
});

test.each([
  " ",
  "- ",
  "[",
  "(",
  "- [ ] ",
  "# ",
  "1.",
  "<!--",
  "- [ ] a\n",
  "## 1. a\n- [ ] b\n",
  "- [ ] 1. Checkpoint\n",
])("a long run of %j is read to its end", async (piece) => {
  for (const format of ["spec-kit", "kiro"]) {
    const { todo } = await plan(format, `- [ ] ${piece.repeat(20_000)}\n## 9. End\n- [ ] 9. Last`);
    expect(todo.at(-1)).toBe("9. Last");
  }
});
