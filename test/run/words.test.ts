import { expect, test } from "vitest";
import { issuesClosedBy } from "../../src/model/pull.ts";
import { defused, markdown } from "../../src/run/words.ts";

test("a summary keeps its lists and code, with no invisible character", () => {
  const text = "Two things:\n\n- added `@shop/cards`\n  - and **tests**\n\n```ts\n@Inject() a = '<b>#1</b>';\n```";
  expect(markdown(text.replace("@", "@\u2060"))).toBe(text);
});

test.each([
  ["cc @octocat, mail a@b.io", "cc `@octocat`, mail a@b.io"],
  ["Fixes #7, see acme/shop#8", "Fixes issue 7, see `acme/shop#8`"],
  ["`closes #7` [skip ci]", "`closes issue 7` (skip ci)"],
  ["`a`@octocat", "`a` `@octocat`"],
  ["http://a.io/` @octocat `", "http://a.io/ ` @octocat `"],
  ["| `a | @octocat` |", "| `a \\| @octocat` |"],
  ["\\` @octocat `", "\\\\` @octocat `"],
  ["![x](https://a.io/x) <img src=x> &#x40;me", "![x]\\(https://a.io/x) \\<img src=x> &amp;#x40;me"],
  ["- a\n  ```\n@octocat\n  ```", "- a\n```\n@octocat\n```"],
  ["```\n<!-- afk:end -->", "```\n<! -- afk:end -->\n```"],
])("in Markdown, %j does nothing", (text, written) => {
  expect([markdown(text), issuesClosedBy(markdown(text), "acme/shop")]).toEqual([written, []]);
});

test("in a commit or a title, words close nothing, mention nobody and skip no CI", () => {
  const text = "Use @scope/pkg, thanks @octocat. Fixes https://github.com/a/b/issues/7, GH-8 [ci skip]";
  expect(defused(text)).toBe("Use `@scope/pkg`, thanks octocat. Fixes a/b issue 7, issue 8 (ci skip)");
});
