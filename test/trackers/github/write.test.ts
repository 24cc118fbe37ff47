import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Outage } from "../../../src/core/diagnostics.ts";
import { scheduledComment } from "../../../src/trackers/comments.ts";
import { failureOf, openTracker } from "../../kit/github-tracker.mjs";

const FILE = "docs/agents/triage-labels.md";
const TABLE = "| Role | Label |\n|---|---|\n| `tracking` | `tracking` |\n";
const comment = scheduledComment("2027-01-15T01:07:00Z", "trig_1");
const prd = { id: "23", slices: [] };

async function withParent(labels = ["tracking"], options = {}) {
  const opened = await openTracker(options);
  return { ...opened, parent: opened.github.issue(23, "PRD", { labels }) };
}

describe("preparing", () => {
  test("creates and documents the label, once", async () => {
    const { github, tracker, files, commits } = await openTracker({ files: { [FILE]: TABLE } });
    expect(await tracker.preparations()).toHaveLength(2);
    expect(github.writes).toEqual([]);
    await tracker.prepare();
    await tracker.prepare();
    expect(github.labels).toContain("scheduled");
    expect(files[FILE]).toContain("scheduled");
    expect(commits).toHaveLength(1);
    expect(await tracker.preparations()).toEqual([]);
  });

  test.each([
    ["main", ["docs(afk): add the scheduled label"]],
    ["topic", []],
  ])("on %s commits %j", async (branch, subjects) => {
    const { tracker, commits } = await openTracker({ branch, files: { [FILE]: TABLE } });
    expect(await tracker.preparations()).toHaveLength(1 + subjects.length);
    await tracker.prepare();
    expect(commits).toEqual(subjects);
  });

  test.each([{ canWrite: false }, { scopes: "gist, read:org" }, { scopes: "public_repo" }])(
    "refuses %j",
    async (access) => {
      const { github, tracker } = await openTracker();
      Object.assign(github, access);
      await expect(tracker.preparations()).rejects.toThrow("The GitHub token cannot write");
    },
  );

  test("finds a read-only token before the commit, even where the label exists", async () => {
    const { github, tracker, commits } = await openTracker({ files: { [FILE]: TABLE } });
    github.labels.push("Scheduled");
    github.canWrite = false;
    expect(await failureOf(tracker.prepare())).toBeInstanceOf(Outage);
    expect(commits).toEqual([]);
  });
});

test.each([
  [["bug", "tracking"], "scheduled", ["bug", "tracking", "scheduled"]],
  [["tracking", "in-progress"], "scheduled", ["tracking", "in-progress"]],
  [["tracking", "Scheduled"], "unscheduled", ["tracking"]],
  [["scheduled"], "unscheduled", ["tracking"]],
  [["ready-for-agent", "scheduled"], "unscheduled", ["ready-for-agent"]],
  [["scheduled", "in-progress"], "unscheduled", ["in-progress"]],
  [["needs-info"], "unscheduled", ["needs-info"]],
  [["scheduled", "in-progress"], "released", ["tracking"]],
  [["tracking", "scheduled"], "in-progress", ["tracking", "in-progress"]],
  [["ready-for-agent"], "needs-info", ["needs-info"]],
  [["needs-info", "bug"], "ready-for-agent", ["bug", "ready-for-agent"]],
  [["tracking", "needs-info"], "ready-for-agent", ["tracking"]],
  [["ready-for-human"], "ready-for-agent", ["ready-for-human"]],
  [["scheduled", "wontfix"], "unscheduled", ["wontfix"]],
  [["in-progress", "needs-info"], "released", ["needs-info"]],
])("%j made %s is %j, and a repeat writes nothing", async (before, state, after) => {
  const { github, tracker, parent } = await withParent(before);
  await tracker.commit([{ prd, state, comment }], "");
  expect(parent.labels).toEqual(after);
  github.requests.length = 0;
  await tracker.commit([{ prd, state, comment }], "");
  expect(github.writes).toEqual([]);
});

test("a label with a slash and a space is added and removed", async () => {
  const { tracker, parent } = await withParent(["tracking"], { labels: { scheduled: "afk/next night" } });
  await tracker.draft(prd, "scheduled");
  expect(await tracker.claimOf(prd)).toBe("scheduled");
  await tracker.draft(prd, "unscheduled");
  expect([parent.labels, parent.comments]).toEqual([["tracking"], []]);
});

test("the claim comes off even where the comment is refused", async () => {
  const { github, tracker, parent } = await withParent(["tracking", "scheduled"]);
  github.fail(/POST .*comments/, { status: 403, message: "Unable to create comment because issue is locked." });
  const error = await failureOf(tracker.commit([{ prd, state: "unscheduled", comment: "Cancelled." }], ""));
  expect(error).not.toBeInstanceOf(Outage);
  expect(parent.labels).toEqual(["tracking"]);
});

test("whatever replies are lost, a comment is posted once, or not at all with an error", async () => {
  const fault = fc.record({ drop: fc.boolean(), applied: fc.boolean(), status: fc.constantFrom(500, 502, 504) });
  const property = fc.asyncProperty(fc.array(fault, { maxLength: 5 }), async (faults) => {
    const { github, tracker } = await withParent();
    for (const each of faults) github.fail(/POST .*comments/, each);
    const [{ status }] = await Promise.allSettled([tracker.commit([{ prd, comment }], "")]);
    expect(github.commentsOn(23)).toEqual(status === "fulfilled" ? [comment] : []);
  });
  await fc.assert(property, { seed: 4, numRuns: 60 });
});

test("a slice gets its quote as text", async () => {
  const { github, tracker } = await withParent();
  github.issue(24, "Slice");
  await tracker.commit([{ prd, slice: { id: "24" }, comment: "Halted.", quote: "```\n@everyone" }], "");
  expect(github.commentsOn(24)).toEqual(["Halted.\n\n````text\n```\n@everyone\n````"]);
});

test("a preview shows the change and makes none", async () => {
  const { github, tracker } = await withParent();
  expect(
    await tracker.preview([
      { prd, state: "scheduled", comment },
      { prd, state: "unscheduled" },
    ]),
  ).toEqual([
    {
      path: "issue #23",
      before: "label: tracking\n",
      after: `label: tracking\nlabel: scheduled\ncomment: ${comment}\n`,
    },
  ]);
  expect(github.writes).toEqual([]);
});

test("one issue goes from ready through a halt back to ready", async () => {
  const { tracker, read, parent } = await withParent(["ready-for-agent"], { own: true });
  const step = async (...edits) => {
    const [prd] = await read();
    await tracker.commit(
      edits.map(({ onSlice, ...edit }) => ({ prd, slice: onSlice && prd.slices[0], ...edit })),
      "",
    );
    return parent.labels;
  };
  expect(await step({ state: "scheduled", comment })).toEqual(["ready-for-agent", "scheduled"]);
  expect(await step({ state: "in-progress" })).toEqual(["ready-for-agent", "in-progress"]);
  const halt = { onSlice: true, state: "needs-info", comment: "The run of 2027-01-14 halted.", quote: "Which rate?" };
  expect(await step(halt, { state: "released" })).toEqual(["needs-info"]);
  expect(await read()).toMatchObject([{ hold: "needs-info", slices: [{ id: "23", ready: false, text: "" }] }]);
  expect(await step({ onSlice: true, state: "ready-for-agent" })).toEqual(["ready-for-agent"]);
});

test.each(["é\n", "`"])("a report of 100,000 times %j is cut to fit a comment", async (filler) => {
  const { github, tracker } = await withParent();
  await tracker.commit([{ prd, comment: "Halted.", quote: `Cause ${filler.repeat(100_000)} Question` }], "");
  expect(github.commentsOn(23)).toEqual([expect.stringMatching(/Cause.*Question/s)]);
});
