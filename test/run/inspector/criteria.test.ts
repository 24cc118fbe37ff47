import { expect, test } from "vitest";
import { listedCriteria, omittedFrom, spelledOut } from "../../../src/run/inspector/criteria.ts";

test.each([
  ["## Acceptance criteria\n\n- [ ] A\n  - a detail\n- [x] B\n\n## Blocked by\n\n- #3", ["A", "a detail", "B"]],
  ["## 3. Definition of done\n\n### Errors\n\n1. A\n\n**Speed:**\n\n  * B\n\n## Notes\n\n- C", ["A", "B"]],
  ["## Agent Brief\r\n\r\n**Acceptance criteria:**\r\n- [ ] A\r\n\r\n**Out of scope:**\r\n- B", ["A"]],
  ["Done when:\n- A\n- [ ]\n\n```\n- B\n```", ["A"]],
  ["# Acceptance of the terms\n\n- A\n\n## Search criteria\n\n- B", []],
  ["# [AFK] Save\n\nStatus: ready-for-agent\n\n- [ ] A\n\n## User stories covered\n\n- 1", ["A"]],
  ["**Blocked by:** 01\n\n- [ ] Errors:\n  - [ ] A\n  - [x] B", ["Errors:", "A", "B"]],
  ["## ✅ Acceptance criteria\n- A\n## AC\n- B\n## Requirements\n1. C\n## Access\n- D", ["A", "B", "C"]],
  ["# Summary\n\n- A\n\n# Non-functional requirements\n\n- B\n\n✅ **Done when:**\n- C", ["B", "C"]],
  ["## Blocked by\n- [ ] #3\n## AC\n- A\n\n**Out of scope:**\n- [ ] B\n## Comments\n- [ ] C", ["A"]],
  ["**Acceptance criteria:**\n- A\n\nOn errors:\n- B\n\n**Notes:**\n- C", ["A", "B"]],
  ["Blocked by:\n- [ ] 01\n\nIt saves the cart.\n\n- [ ] A", ["A"]],
  ["# Acceptance criteria\n\n- A\n\n## Notes\n\n- B", ["A"]],
  ["Acceptance criteria\n---\n\n- A", ["A"]],
  ["- **Acceptance criteria:**\n  - A", ["A"]],
  ["<!--\n- [ ] An example\n-->\n- [ ] `<!--` is escaped\n- [ ] B", ["`<!--` is escaped", "B"]],
])("%j lists %j", (text, criteria) => {
  expect(listedCriteria({ text: "", slices: [] }, [{ text }])).toEqual(criteria);
});

test("the PRD's own criteria count once no other slice is open", () => {
  const slices = ["A", "B", "C"].map((name) => ({ text: `- [ ] ${name}`, open: name !== "C" }));
  const prd = { text: "- [ ] #24\n\n## Acceptance criteria\n\n- Whole", slices };
  expect(listedCriteria(prd, slices.slice(0, 1))).toEqual(["A"]);
  expect(listedCriteria(prd, slices.slice(0, 2))).toEqual(["A", "B", "Whole"]);
});

test("of an issue's comments, only a list of criteria counts", () => {
  const text = "- [ ] A\n\n## Comments\n\n## My to-do\n- [ ] B\n\n---\n\n**Acceptance criteria:**\n- [ ] C";
  expect(listedCriteria({ text: "", slices: [] }, [{ text, bodyLength: 7 }])).toEqual(["A", "C"]);
});

test("a spec's tasks and requirements are not numbered", () => {
  const slices = [{ text: "- [ ] T001 Add a column", open: true, boxes: {} }];
  expect(listedCriteria({ text: "## Requirements\n\n- A", documents: [], slices }, slices)).toEqual([]);
});

const omitted = (texts, listed) =>
  omittedFrom(
    texts.map((text) => spelledOut(text, listed)),
    listed,
  );

test.each([
  [["[2] Up", "[1] Sums"], []],
  [["it adds and rounds.", "It adds"], []],
  [["**[1]** Sums", "Criterion [2]: Up"], []],
  [["1. Sums", "**Criterion 2:** Up"], []],
  [["1. It adds and rounds", "1. It adds"], []],
  [
    ["1 sum", "2.5 is rounded"],
    ["It adds", "It adds and rounds"],
  ],
  [["1. Sums", "2. It adds, then goes up"], []],
  [["It adds and rounds"], ["It adds"]],
  [["[1] Sums", "[1] It adds and rounds", "[7] More", "All else"], ["It adds and rounds"]],
])("a verdict with %j omits %j", (texts, rest) => {
  expect(omitted(texts, ["It adds", "It adds and rounds"])).toEqual(rest);
});

test("criteria that differ only in their signs are told apart", () => {
  const [short, long] = ["`-n` is a number", "`--n` is a number"];
  expect([omitted([short], [long, short]), omitted(["--n is a number."], [short, long])]).toEqual([[long], [short]]);
});
