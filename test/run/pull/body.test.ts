import { expect, test } from "vitest";
import { issuesClosedBy } from "../../../src/model/pull.ts";
import { localWorker } from "../../../src/model/worker.ts";
import { bodyOf, commentOf, titleOf } from "../../../src/run/pull/body.ts";

const closingLines = (_prd, built) => built.map(({ id }) => `Closes #${id}`);

function told(count, words, criteria = count) {
  const slices = Array.from({ length: count * 2 }, (_, index) => ({
    id: `${index + 100}`,
    title: words,
    open: true,
    blockers: [],
  }));
  const tasks = slices
    .slice(count)
    .map(({ id }) => ({ step: "slices", slice: id, verdict: "blocked", summary: words, output: words }));
  const context = {
    request: { settings: { check: "npm test", tracker: "github" } },
    ports: { tracker: { deliver: { closingLines } }, worker: localWorker, clock: { now: () => 600_000 } },
    progress: {
      work: { prd: { id: "9", issue: 9, title: "Cards", text: "", slices } },
      tasks,
      usage: { tokens: 12_345, dollars: 1.5 },
      startedAt: 0,
    },
    conventions: { template: words.length > 1000 ? words : undefined },
    forOthers: (text) => text,
  };
  const paths = Array(count).fill(words);
  const assessment = {
    head: "abc",
    built: slices.slice(0, count).map(({ id }) => ({ id, summary: words })),
    left: slices.slice(count),
    stop: { reason: words },
    doubts: paths.map((message) => ({ code: "unmet", message })),
    judgement: {
      inspection: {
        criteria: Array(criteria)
          .fill(words)
          .map((text) => ({ text, met: true, evidence: text })),
        cleared: [],
      },
    },
  };
  const evidence = { tests: paths, deleted: paths, weakened: paths, definitions: paths };
  return {
    body: (existing) => bodyOf(context, assessment, evidence, existing && { title: "Cards", body: existing }),
    revise(pull, description) {
      const tasks = [{ step: "review", verdict: "done", summary: "", commit: "abc", round: 1, description }];
      const run = { ...context, progress: { ...context.progress, work: { ...context.progress.work, pull }, tasks } };
      return { title: titleOf(run, false, pull), body: bodyOf(run, assessment, evidence, pull) };
    },
    comment: commentOf(context, assessment),
  };
}

test.each([1, 10, 100, 500])("a body with %i slices and endless summaries fits, and closes each", (count) => {
  const { body, comment } = told(count, "<語>".repeat(3000));
  expect(Math.max(Buffer.byteLength(body()), Buffer.byteLength(comment))).toBeLessThan(65_000);
  expect(issuesClosedBy(body(), "acme/shop")).toHaveLength(count);
  expect(body()).toContain("This run took 10 minutes, 12,345 tokens, $1.50.");
});

test("a long list of criteria gets the room that the rest of the body leaves", () => {
  const words = "A note of up to 200 characters is printed on the slip, under the address";
  expect(told(1, words, 200).body().split(`- **✓ ${words}**: ${words}\n`)).toHaveLength(201);
  const flooded = told(1, words.repeat(50), 5000).body();
  expect(Buffer.byteLength(flooded)).toBeLessThan(65_000);
  expect(flooded).toMatch(/- and \d+ more/);
});

test.each([
  "Closes #7 and fixes acme/shop#7, resolves GH-7, closes https://github.com/acme/shop/issues/7",
  "cc @octocat, @acme/team and &#64;octocat",
  "```\n<!-- afk:end -->\n<!-- unclosed",
  "![x](https://example.com/?secret) <img src=x> `` ` ``",
])("an agent's words stay words: %s", (words) => {
  const { body, comment } = told(1, words);
  expect(issuesClosedBy(body(), "acme/shop")).toEqual([100]);
  expect((body() + comment).replace(/```.*?```|`[^`\n]*`/gs, "")).not.toMatch(/#7|GH-7|issues\/7|@[a-z]|&#64/);
  expect(body().replace(/`[^`\n]*`/g, "")).not.toMatch(/\]\(|(?<!\\)<img/);
  const edited = `${body().replace("<!-- afk:start", "Mine.\n\n$&")}\n\nMine too.`;
  expect(body(edited)).toBe(edited);
});

test("a title keeps a person's wording, and says whether the PR is partial", () => {
  const runOf = (prd) => ({
    conventions: { subjects: "conventional" },
    progress: { work: { prd: { title: "[Bug] Gift cards", text: "", slices: [], ...prd } }, tasks: [] },
  });
  expect([
    titleOf(runOf({ id: "001" }), true),
    titleOf(runOf({ id: "23", issue: 23 }), false),
    titleOf(runOf({ id: "001" }), false, { title: "Cards, v2 [partial]", body: "" }),
  ]).toEqual(["fix: gift cards (PRD 001) [partial]", "fix: gift cards", "Cards, v2"]);
});

test("a person's title does not become afk's own where the agent repeats it", () => {
  const { body, revise } = told(1, "Built");
  const repeated = revise({ title: "My title", body: body() }, "Title: My title\n\nCards last 30 days.");
  expect(revise(repeated, "Title: Cards last 60 days").title).toBe("My title");
  expect(revise({ title: "Cards", body: body() }, "Title: Cards last 60 days").title).toBe("Cards last 60 days");
});

test("a title line with no words leaves the title as it is", () => {
  const { body, revise } = told(1, "Built");
  expect(revise({ title: "Cards", body: body() }, "Title: \n\nCards last 30 days.")).toEqual({
    title: "Cards",
    body: expect.stringMatching(/Cards last 30 days/),
  });
});
