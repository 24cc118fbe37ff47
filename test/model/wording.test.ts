import { expect, test } from "vitest";
import { wordingOf } from "../../src/model/wording.ts";

const of = (text) => wordingOf({ title: "Totals", text });

test.each(["## Comments", "## Comments:\r", "## 评论", "## 5. Comments (2)"])(
  "a comment under %j is no rewrite",
  (heading) => {
    expect(of(`Add them up.\n\n${heading}\n\nLooks good.\n\n## Why\n\nIt is short.\n`)).toBe(of("Add them up.\n"));
  },
);

test.each(["### Comments", "## Comments on orders"])("an edit under %j is a rewrite", (heading) => {
  expect(of(`${heading}\n\nShow the newest first.`)).not.toBe(of(`${heading}\n\nShow the oldest first.`));
});
