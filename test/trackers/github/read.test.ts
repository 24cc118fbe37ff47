import { expect, test } from "vitest";
import { openTracker } from "../../kit/github-tracker.mjs";

const tracking = { labels: ["tracking"] };
const ready = { labels: ["ready-for-agent"] };
const ids = (items) => items.map(({ id }) => id);

test("slices are sub-issues, and issues that name the parent", async () => {
  const { github, read } = await openTracker();
  github.issue(23, "PRD: Retries", { ...tracking, body: "## User Stories\n\n1. As a buyer\n   - AC1: it retries\n" });
  github.issue(30, "[AFK] 1 — Linked twice", { ...ready, parent: 23, body: "## Parent\n\n#23" });
  github.issue(31, "[HITL] 2 — By URL", { ...ready, body: "## Parent\r\n\r\nhttps://github.com/acme/shop/issues/23" });
  github.issue(32, "[AFK] Closed", { ...ready, parent: 23, state: "closed" });
  github.issue(33, "Another repo's parent", { ...ready, body: "## Parent\n\nacme/api#23" });
  github.issue(34, "An example", { ...ready, body: "```\n## Parent\n\n#23\n```" });
  github.issue(34, "Another repo's child", { ...ready, repo: "acme/api", parent: 23 });
  github.pull(35, "A PR", { ...tracking, body: "## Parent\n\n#23" });
  expect(await read()).toMatchObject([
    {
      ...{ id: "23", issue: 23, title: "Retries", role: "tracking", stories: [{ number: 1, hasCriterion: true }] },
      warnings: [{ code: "other-repo" }],
      slices: [
        { id: "30", title: "Linked twice", type: "afk", ready: true },
        { id: "31", type: "hitl" },
        { id: "32", open: false, ready: false },
        { id: "acme/api#34", title: "acme/api#34", open: true, ready: false },
      ],
    },
  ]);
});

test("verify-after is from the latest comment that has one, on any page", async () => {
  const { github, read } = await openTracker();
  const slice = { ...ready, parent: 1, body: "verify-after: ci" };
  github.issue(1, "PRD", tracking);
  github.issue(2, "A", {
    ...slice,
    comments: [...Array(120).fill("verify-after: local-run"), "verify-after: staging", "Ok"],
  });
  github.issue(3, "B", { ...slice, comments: ["Ok"] });
  expect((await read())[0].slices.map(({ verifyAfter }) => verifyAfter)).toEqual(["staging", "ci"]);
});

test("renamed labels are followed in any case, and a claim outranks tracking", async () => {
  const { github, read } = await openTracker({ labels: { tracking: "type/epic", scheduled: "已排期" } });
  const comments = ["Scheduled for 2027-01-15T01:07:00Z via /afk-fanout (routine trig_1)."];
  github.issue(1, "A", { labels: ["Type/Epic"], comments });
  github.issue(2, "B", { labels: ["type/epic", "已排期"], comments });
  github.issue(3, "C", { labels: ["已排期", "In-Progress"] });
  github.issue(4, "D", tracking);
  expect(await read()).toMatchObject([
    { role: "tracking", mark: undefined },
    { role: "scheduled", mark: { trigger: "trig_1" } },
    { role: "in-progress" },
  ]);
});

test("afk's own workers also take ready issues, with children or alone", async () => {
  const { github, read } = await openTracker();
  github.issue(1, "Spec", ready);
  github.issue(2, "Slice", { ...ready, parent: 1 });
  github.issue(3, "Alone", ready);
  expect([ids(await read()), ids(await read(true))]).toEqual([[], ["1", "3"]]);
});

test("blockers are resolved, and each unknown one is looked up once", async () => {
  const { github, read } = await openTracker();
  github.issue(1, "PRD", tracking);
  github.issue(2, "[AFK] 1 — Schema", { ...ready, parent: 1 });
  github.issue(8, "Open elsewhere");
  github.issue(9, "Closed elsewhere", { state: "closed" });
  const foreign = github.issue(2, "Another repo's", { repo: "acme/api" });
  const body = "## Blocked by\n\n- #2\n- #8\n- #9\n- #404\n- Legal sign-off";
  github.issue(3, "API", { ...ready, parent: 1, body, blockedBy: [2, foreign] });
  github.issue(4, "UI", { ...ready, parent: 1, body: "## Blocked by\n\n- #9\n- API" });
  const [{ slices }] = await read();
  expect(slices[1].blockers).toEqual([
    { kind: "slice", index: 0 },
    { kind: "outside", text: "acme/api#2" },
    { kind: "outside", text: "#8" },
    { kind: "missing", text: "#404" },
    { kind: "unclear", text: "Legal sign-off" },
  ]);
  expect(slices[1].closedOutside).toEqual(["#9"]);
  expect(slices[2].blockers).toEqual([{ kind: "slice", index: 1 }]);
  expect(github.requests.filter((line) => /\d$/.test(line)).sort()).toEqual(["GET /issues/404", "GET /issues/9"]);
});

async function bigTracker() {
  const opened = await openTracker();
  for (let number = 1; number <= 150; number++) {
    opened.github.issue(number, "PRD", tracking);
    opened.github.issue(number + 500, "[AFK] Slice", { ...ready, parent: number });
    opened.github.issue(number + 700, "Done", { state: "closed", parent: number });
  }
  return opened;
}

test("a read costs the list's pages and one request per PRD with a closed slice, a few at a time", async () => {
  const { github, read, progress } = await bigTracker();
  github.delay = 1;
  expect(await read()).toHaveLength(150);
  expect(github.requests).toHaveLength(3 + 150);
  expect(github.mostAtOnce).toBeLessThanOrEqual(6);
  expect(progress).toContain("Reading PRDs from GitHub (150 of 150)");
  expect(progress.at(-1)).toBeUndefined();
});

test("a failed read stops the rest", async () => {
  const { github, read } = await bigTracker();
  github.fail(/sub_issues/, { status: 401, times: Infinity });
  await expect(read()).rejects.toThrow("rejected the token");
  expect(github.requests.length).toBeLessThan(30);
});

test("a 404 for sub-issues means none only where no summary promised some", async () => {
  const { github, read } = await openTracker();
  github.issue(1, "PRD", tracking);
  github.issue(2, "Slice", { ...ready, parent: 1 });
  github.issue(3, "Done", { state: "closed", parent: 1 });
  github.fail(/sub_issues/, { status: 404, times: 2 });
  await expect(read()).rejects.toThrow("GitHub refused a request");
  github.summaries = false;
  expect((await read())[0].slices).toEqual([]);
  expect(ids((await read())[0].slices)).toEqual(["2", "3"]);
});

test("named PRDs cost only their own requests, and come with what blocks them", async () => {
  const { github, read } = await bigTracker();
  github.get(7).body = "Blocked by: #8";
  github.get(8).blockedBy = [9, 510];
  github.get(20).state = "closed";
  github.get(21).labels = ["needs-info"];
  expect(await read(false, ["#7", "PRD 020", "21", "507", "9999", "dark-mode-2"])).toMatchObject([
    { id: "7", blockers: [{ kind: "prd", id: "8" }] },
    {
      id: "8",
      blockers: [
        { kind: "prd", id: "9" },
        { kind: "other", text: "#510" },
      ],
    },
    { id: "9", blockers: [] },
    { id: "20", role: "closed", hold: "closed" },
    { id: "21", role: "needs-info", hold: "needs-info" },
  ]);
  expect(github.requests).toHaveLength(10);
});

test("the merged PRDs of the last nights cost one request together", async () => {
  const { github, read } = await openTracker();
  const closed = ["1", "2", "3", "4", "5"];
  for (const id of closed) github.issue(Number(id), "PRD", { state: "closed" });
  expect(await read(true, closed)).toMatchObject(closed.map((id) => ({ id, role: "closed" })));
  expect(github.requests.filter((line) => line.includes("/issues"))).toEqual(["GET /issues", "GET /issues"]);
});

test.each([
  [["tracking", "scheduled", "needs-info"], "scheduled", "needs-info"],
  [["tracking", "scheduled", "Won't fix"], "scheduled", "Won't fix"],
  [["scheduled", "needs-triage"], "scheduled", "needs-triage"],
  ...["wontfix", "Paused", "parked", "deferred", "postponed"].map((hold) => [["tracking", hold], "other", hold]),
  [["tracking", "ready-for-human"], "ready-for-human", "ready-for-human"],
  [["tracking", "needs-triage"], "tracking", undefined],
])("%j is %s, held by %s", async (labels, role, hold) => {
  const { github, read } = await openTracker();
  github.issue(1, "PRD", { labels });
  expect(await read()).toMatchObject([{ role, hold }]);
});

test("a text has people's comments, and is the same after a booking", async () => {
  const { github, read } = await openTracker();
  github.issue(1, "PRD", { ...tracking, body: "The plan.", comments: ["Mind the cache."] });
  github.issue(2, "Slice", {
    ...ready,
    parent: 1,
    body: "The step.",
    comments: [{ body: "Stale?", by: "stale[bot]" }],
  });
  github.comment(1, "Scheduled for 2027-01-15T01:07:00Z via /afk-fanout (routine trig_1).");
  github.comment(1, "Cancelled the run at 2027-01-15T01:07:00Z (routine trig_1), claim released.");
  expect(await read()).toMatchObject([
    { text: "The plan.\n\n## Comments\n\nowner, 2027-01-14:\n\nMind the cache.", slices: [{ text: "The step." }] },
  ]);
});

test.each([
  [{ assignees: ["colleague"] }, {}, ["assigned"]],
  [{}, { assignees: ["colleague"] }, ["assigned"]],
  [{ assignees: ["colleague", "Owner"] }, {}, []],
  [{}, { body: "- [x] It retries" }, ["looks-finished"]],
  [{}, { comments: ["Implemented in #40."] }, ["looks-finished"]],
  [{}, { body: "- [ ] It looks right (HITL)" }, ["needs-person"]],
  [{ body: "Start after #5 has landed." }, {}, ["mentions-open-prd"]],
  [{ body: "Start after #2 has landed." }, {}, []],
])("a parent with %j and a slice with %j warn of %j", async (parent, slice, codes) => {
  const { github, read } = await openTracker();
  github.issue(1, "PRD", { ...tracking, ...parent });
  github.issue(2, "Slice", { ...ready, parent: 1, ...slice });
  github.issue(5, "Another PRD", tracking);
  expect((await read(true, ["1"]))[0].warnings.map(({ code }) => code)).toEqual(codes);
});

test("a HITL label marks a slice", async () => {
  const { github, read } = await openTracker();
  github.issue(1, "PRD", tracking);
  github.issue(2, "[AFK] Slice", { labels: ["ready-for-agent", "type: hitl"], parent: 1 });
  expect((await read())[0].slices[0].type).toBe("hitl");
});

test("claims alone are read with no listing", async () => {
  const { github, tracker } = await bigTracker();
  github.get(7).labels.push("scheduled");
  github.comment(7, "Scheduled for 2027-01-15T01:07:00Z via /afk-fanout (routine trig_a).");
  github.get(8).state = "closed";
  expect(await tracker.read({ own: true, only: ["8", "7", "9999"], claimsOnly: true })).toMatchObject([
    { id: "7", role: "scheduled", mark: { trigger: "trig_a" } },
    { id: "8", role: "closed" },
  ]);
  expect(github.requests).toHaveLength(4);
});
