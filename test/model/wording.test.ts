import { expect, test } from "vitest";
import { wordingOf } from "../../src/model/wording.ts";

const of = (text) => wordingOf({ title: "Totals", text });

test.each(["## Comments", "## Comments:\r", "## 评论", "## 5. Comments (2)"])(
  "a comment under %j is no rewrite",
  (heading) => {
    expect(of(`Add them up.\n\n${heading}\n\nLooks good.\n\n### Why\n\nIt is short.\n`)).toBe(of("Add them up.\n"));
  },
);

test("nor is a comment that quotes a heading", () => {
  expect(of("Add them up.\n\n## Comments\n\n```\n## Findings\n```\n")).toBe(of("Add them up."));
});

test("nor is a comment on an issue, whatever its headings", () => {
  const text = "Add them up.\n\n## Comments\n\nLooks good.\n\n## Why\n\nIt is short.";
  expect(wordingOf({ title: "Totals", text, bodyLength: 12 })).toBe(of("\nAdd them up."));
});

test.each(["Labels: @\n", "**Triage:** @\n", "---\r\nlabels:\r\n  - api\r\n  - @\r\n---\r\n"])(
  "nor is a change in %j",
  (head) => {
    expect(of(`${head.replace("@", "p1")}Add them up.`)).toBe(of(`${head.replace("@", "p2")}Add them up.`));
  },
);

test.each([
  "### Comments\n\nShow @ first.",
  "## Comments on orders\n\nShow @ first.",
  "## Comments\n\nThanks.\n\n## More\n\nShow @ first.",
  "## Comments\n\nThanks.\n\n# Appendix\n\nShow @ first.",
  "```\n## Comments\n```\n\nShow @ first.",
  "- [ ] Label: must read @",
  "- [x] Label: must read @",
  "Labels:\n- [ ] One reads @",
  "## Errors\n\n- Status: @ for an unknown id",
])("an edit in %j is a rewrite", (text) => {
  expect(of(text.replace("@", "this"))).not.toBe(of(text.replace("@", "that")));
});
