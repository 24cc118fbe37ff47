import { describe, expect, test } from "vitest";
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
    /^My\nwords\n\n<!-- afk:start -->\s+New evidence\s+<!--.*\s+<!-- afk:end -->\n\nA footer$/,
  );
});

describe("a person's words", () => {
  const [START, END] = ["<!-- afk:start -->", "<!-- afk:end -->"];
  const byRun = (n) => ({
    doubts: `Doubt ${n}`,
    description: `Text ${n}`,
    evidence: `Built\n\n- Ran ${n}\n\nCloses #4`,
  });
  const first = withRegions("", byRun(1));
  const twiceMore = (body) => withRegions(withRegions(body, byRun(2)), byRun(3));

  test.each([
    ["the end marker is gone", first.replace(END, "")],
    ["the start marker is gone", first.replace(START, "")],
    ["every marker is gone", first.replace(/<!-- \/?afk:\w+ -->/g, "")],
    ["every marker is doubled", first.replace(/<!--.*/g, "$&\n$&")],
    ["the markers are swapped", first.replace(END, START).replace(START, END)],
  ])("stay where %s", (_name, body) => {
    const footer = "\n\nMy footer\n\nCloses #4";
    expect(twiceMore(body + footer)).toBe(withRegions("", byRun(3)) + footer);
  });

  test.each([
    ["Closes #4", "Closes #4\r\nCloses #77", "Closes #77"],
    ["- Ran 1", "- Ran 1, and so did I", "- Ran 1, and so did I"],
    ["Doubt 1", "Doubt 1\n\n    my code\n\n    goes on", "    my code\n\n    goes on"],
    [END, `${END} See \`${START}\``, `${END} See \`${START}\``],
  ])("at %j are moved below afk's", (line, edited, kept) => {
    expect(twiceMore(first.replace(line, edited))).toBe(`${withRegions("", byRun(3))}\n\n${kept}`);
  });

  test("are folded away with afk's earlier words where no seal tells them apart", () => {
    const body = twiceMore(`${START}\n\n- Ran 1\nCloses #77\n\n${END}\n\nMy footer`);
    expect(body.replace(withRegions("", byRun(3)), "")).toMatch(
      /^\n\n<details>.*\n\n- Ran 1\nCloses issue 77\n\n<\/details>\n\nMy footer$/,
    );
  });
});
