import { expect, test } from "vitest";
import { readVerifyAfter, sliceTextOf } from "../../src/trackers/text/content.ts";
import { parseDocument } from "../../src/trackers/text/document.ts";
import { storiesOf } from "../../src/trackers/text/stories.ts";
import { prdTitle, sliceHeading } from "../../src/trackers/text/titles.ts";
import { ISSUES, PARENT, scratch } from "../kit/scratch.mjs";

const readSliceText = (text) => sliceTextOf(parseDocument(text));
const readStories = (text) => storiesOf(parseDocument(text));

test.each([
  ["Type: AFK", "afk"],
  ["**Type:** HITL", "hitl"],
  ["- type: `afk`", "afk"],
  ["| Type | AFK |", "afk"],
  ["## Type\n\nAFK", "afk"],
  ["Status: done · Type: AFK", "afk"],
  ["Type: HITL -> AFK", "hitl"],
  ["Type: AFK + HITL", "hitl"],
  ["Type: task (AFK)", "afk"],
  ["Type: bug\nType: AFK", "afk"],
  ["Type: Kafka consumer", "unmarked"],
  ["Content-Type: AFK\n\n```\nType: HITL\n```", "unmarked"],
])("the type in %j is %s", (text, type) => expect(readSliceText(text).type).toBe(type));

test.each([
  ["verify-after: ci", "ci"],
  ["## Agent Brief\n\n**verify-after:** `local-run` (needs a browser)", "local-run"],
  ["## Comments\n\n> ## Agent Brief\n> - Verify after: Staging", "staging"],
  ["| verify-after | ci |", "ci"],
  ["`verify-after: ci`", "ci"],
  ["**verify-after:** ci | local-run | staging", null],
  ["verify-after: `ci` / `local-run` / `staging`", null],
  ["verify-after: <ci|local-run|staging>\n\nverify-after: staging", "staging"],
  ["verify-after: circle", null],
  ["Nothing.", null],
])("verify-after in %j is %s", (text, tag) => expect(readVerifyAfter(text)).toBe(tag));

test.each(["PRD: T", "PRD — T", "PRD：T", "PRD - T", "Spec — T", "PRD 023: T", "[PRD] T", "T"])(
  "the PRD %j is titled T",
  (raw) => expect(prdTitle(raw)).toBe("T"),
);

test.each([
  ["[AFK] 2a — Text", "Text", "afk"],
  ["[HITL] Text", "Text", "hitl"],
  ["01 — Text (AFK)", "Text", "afk"],
  ["01 — [afk] Text", "Text", "afk"],
  ["Issue 01: Text", "Text", "unmarked"],
  ["[AFK] Show the HITL badge", "Show the HITL badge", "afk"],
  ["2-factor login", "2-factor login", "unmarked"],
  ["Red \u001b[31m: x · y", "Red [31m: x · y", "unmarked"],
])("the slice %j is %j, %s", (raw, title, type) => expect(sliceHeading(raw)).toEqual({ title, type }));

test.each([
  ["> A note.\n\n# PRD: Shop #\n", "Shop"],
  ["```sh\n# install\n```\n\nShop\n====\n", "Shop"],
  ['---\ntitle: "Shop"\n# a remark\n---\n', "Shop"],
  ["## Problem\n", "001-shop"],
])("the title of %j is %s", async (text, title) => {
  expect((await scratch({ [PARENT]: text }).first()).title).toBe(title);
});

test.each([
  ["1. A\n   - AC1: x\n2. B\n   - acceptance: automatable\n   - observable: y\n3. C", "1+ 2+ 3-"],
  ["1. A\n   - **acceptance:** automatable\n2. B\n   - acceptance: the card is credited", "1- 2+"],
  ["1. A\n   1. a step\n   2. **AC1:** x\n1. B", "1+ 2-"],
  ["### Buyers\n\n4. A\n\n### Sellers\n\n7. B\n- AC 7.1: x", "4- 7+"],
  ["### US-1: A\n\n1. a step\n2. another\n- AC1: x\n\n### US-2: B", "1+ 2-"],
  ["- A\n  - AC1: x\n- B", "1+ 2-"],
  ["1. A\n\n## Next\n\n- AC1: x", "1-"],
])("the stories in %j are %s", (body, expected) => {
  const stories = readStories(`## User stories\n\n${body}`);
  expect(stories.map(({ number, hasCriterion }) => number + (hasCriterion ? "+" : "-")).join(" ")).toBe(expected);
});

test("a missing section is not an empty one", () => {
  expect([readStories("```\n## User Stories\n```"), readStories("## 3. User Stories (v2)")]).toEqual([undefined, []]);
});

test.each([
  ["- 1\n- 3", [1, 3]],
  ["1, 2 and 5–7 (not 9)", [1, 2, 5, 6, 7]],
  ["- US-2: as a buyer I want 3 receipts\n- Story 4", [2, 4]],
  ["3. As a buyer, I want 2 things\n4. 2 more", [3, 4]],
  ["- 1 — 30 days of history", [1]],
  ["None, it prepares 2", []],
])("%j covers the stories %j", (body, stories) => {
  expect(readSliceText(`## User stories covered\n\n${body}`).stories).toEqual(stories);
});

// A pattern that is worse than linear needs minutes for a line this long, and so runs into the test's time limit.
const LEADS = [
  "",
  "# ",
  "Status: ",
  "| Status | ",
  "verify-after: ci",
  "## Status\n",
  "Blocked by: ",
  "Blocked by: 01 ",
];
const SECTIONS = ["## Blocked by\n", "## User Stories\n1. ", "## User stories covered\n", "github: "];
test.each([
  " ",
  "a",
  "1",
  "[",
  "(",
  "*",
  "_",
  "`",
  "#",
  "|",
  "-",
  "> ",
  "1,",
  "a/",
  "<!--",
  "~~",
  "status ",
  "· type:",
  "[a](",
  "AC",
  ".",
  "\n",
])(
  "a long run of %j is read in linear time",
  async (unit) => {
    const run = unit.repeat((unit === "\n" || unit === "1," ? 50_000 : 500_000) / unit.length);
    for (const lead of [...LEADS, ...SECTIONS]) {
      const text = `${lead}${run}!x`;
      expect(await scratch({ [PARENT]: text, [`${ISSUES}/01-a.md`]: text }).read()).toHaveLength(1);
    }
  },
  30_000,
);

const sliceOf = async (text) =>
  (
    await scratch({
      [PARENT]: "Status: tracking\n",
      [`${ISSUES}/01-a.md`]: "# A\n",
      [`${ISSUES}/02-b.md`]: text,
    }).first()
  ).slices[1];

test.each([
  ["<!-- Status: ready-for-agent -->\nStatus: needs-info\n", false],
  ["<!--\nStatus: needs-info\n-->\n\nStatus: ready-for-agent\n", true],
  ["<!-- Status: ready-for-agent -->\n\n## Notes\n\nStatus: draft\n", true],
  ["Status: ~~ready-for-agent~~ done\n", false],
  ["Status: ~~needs-info~~ ready-for-agent\n", true],
])("what is commented or struck out gives way: %j", async (text, ready) => {
  expect((await sliceOf(`# B\n\n${text}`)).ready).toBe(ready);
});

test.each(["## [HITL] 1 — Keys\n", "# 02 — HITL: Keys\n", "---\n# notes\nowner: me\n---\n# [HITL] Keys\n"])(
  "%j needs a person",
  async (text) => expect(await sliceOf(text)).toMatchObject({ type: "hitl", title: "Keys" }),
);

test.each([
  ["Requires: 01", ["slice"]],
  ["**Hard dependency:** the audit", ["unclear"]],
  ["**verify-after:** ci", []],
])("a labelled first blocker is not lost: %s", async (line, kinds) => {
  expect((await sliceOf(`# B\n\n## Blocked by\n\n${line}\n`)).blockers.map(({ kind }) => kind)).toEqual(kinds);
});

test("no-break spaces read as plain ones, and a claim keeps them", async () => {
  const nbsp = (text) => text.replaceAll(" ", "\u00a0");
  const text = "# [HITL] 2 — Keys\n\nStatus: Ready for agent\n\n## Blocked by\n\n- Issue 01\n";
  expect(await sliceOf(nbsp(text))).toEqual({ ...(await sliceOf(text)), text: nbsp(text) });
  const { files, edit } = scratch({ [PARENT]: nbsp("# The shop\n\n- Status: tracking (for now)\n") });
  await edit({ state: "scheduled" });
  expect(files[PARENT]).toBe(nbsp("# The shop\n\n- Status: scheduled (for now)\n"));
});
