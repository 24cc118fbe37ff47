import { expect, test } from "vitest";
import { describedAs } from "../../../src/run/pull/description.ts";
import { withRegions } from "../../../src/run/pull/regions.ts";

const template = `## What <!-- Say what changed. -->

- [ ] Bug fix
- [ ] I have read the [guide](https://shop.example/guide)
- [ ] Tested manually`;

test("with no description the template stays as it is", () => {
  expect(describedAs(template, undefined)).toBe(template);
});

test("no box that speaks for a person stays ticked, also where the agent rewords it", () => {
  const filled = `${template.replaceAll("[ ]", "[x]")}\n- [X] Ran it\n\nThanks @octocat. Closes #7`;
  expect(describedAs(template, filled).split("\n").slice(2)).toEqual([
    "- [x] Bug fix",
    "- [ ] I have read the [guide](https://shop.example/guide)",
    "- [ ] Tested manually",
    "- [ ] Ran it",
    "",
    "Thanks `@octocat`. Closes issue 7",
  ]);
});

test("a PR with no description gets one, unless a person has removed afk's", () => {
  const later = { description: "Second", evidence: "Evidence" };
  expect(withRegions(withRegions("", { evidence: "Evidence" }), later)).toMatch(/^Second/);
  const emptied = withRegions("", later).replace("Second", "");
  expect(withRegions(withRegions(emptied, later), later)).not.toContain("Second");
});

test("doubts lead, and a later run replaces the description only until a person edits it", () => {
  const first = withRegions("", { doubts: "A doubt", description: "First\nwords", evidence: "Old evidence" });
  expect(first).toMatch(/^<!-- afk:doubts -->\s+A doubt.*First.*Old evidence/s);
  const later = { doubts: "", description: "Second", evidence: "New evidence" };
  expect(withRegions(first.replaceAll("\n", "\r\n"), later)).toBe(withRegions("", later));
  const edited = withRegions(`${first.replace("First", "My")}\n\nA footer`, later);
  expect(withRegions(edited, later)).toMatch(
    /^My\nwords\n\n<!-- afk:start -->\s+New evidence\s+<!-- afk:end -->\n\nA footer$/,
  );
});
