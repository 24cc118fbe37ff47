import { expect, test } from "vitest";
import { listedCriteria, omittedFrom } from "../../../src/run/inspector/criteria.ts";

test.each([
  ["## Acceptance criteria\n\n- [ ] A\n  - a detail\n- [x] B\n\n## Blocked by\n\n- #3", ["A", "B"]],
  ["## 3. Definition of done\n\n### Errors\n\n1. A\n\n**Speed:**\n\n  * B\n\n## Notes\n\n- C", ["A", "B"]],
  ["## Agent Brief\r\n\r\n**Acceptance criteria:**\r\n- [ ] A\r\n\r\n**Out of scope:**\r\n- B", ["A"]],
  ["Done when:\n- A\n- [ ]\n\n```\n- B\n```", ["A"]],
  ["# Acceptance of the terms\n\n- A\n\n## Search criteria\n\n- B", []],
])("%j lists %j", (text, criteria) => {
  expect(listedCriteria([{ text }])).toEqual(criteria);
});

test.each([
  [["[2] Up", "[1] Sums"], []],
  [["it adds and rounds.", "It adds"], []],
  [["It adds and rounds"], ["It adds"]],
  [["[1] Sums", "[1] It adds and rounds", "[7] More", "All else"], ["It adds and rounds"]],
])("a verdict with %j omits %j", (texts, omitted) => {
  expect(omittedFrom(texts, ["It adds", "It adds and rounds"])).toEqual(omitted);
});
