import { expect, test } from "vitest";
import { openTracker } from "../../kit/github-tracker.mjs";

const tracking = { labels: ["tracking"] };
const ready = { labels: ["ready-for-agent"] };
const ids = (items) => items.map(({ id }) => id);

test("slices are sub-issues of this repo, and issues that name the parent", async () => {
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
      slices: [
        { id: "30", title: "Linked twice", type: "afk", ready: true },
        { id: "31", type: "hitl" },
        { id: "32", open: false, ready: false },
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

test("the wider convention adds ready issues that have children", async () => {
  const { github, read } = await openTracker();
  github.issue(1, "Spec", ready);
  github.issue(2, "Slice", { ...ready, parent: 1 });
  github.issue(3, "Alone", ready);
  expect([ids(await read()), ids(await read(true))]).toEqual([[], ["1"]]);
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
  expect(slices[2].blockers).toEqual([{ kind: "slice", index: 1 }]);
  expect(github.requests.filter((line) => /\d$/.test(line)).sort()).toEqual(["GET /issues/404", "GET /issues/9"]);
});

async function bigTracker() {
  const opened = await openTracker();
  for (let number = 1; number <= 150; number++) {
    opened.github.issue(number, "PRD", tracking);
    opened.github.issue(number + 500, "[AFK] Slice", { ...ready, parent: number });
  }
  return opened;
}

test("a read costs the list's pages and one request per PRD, a few at a time", async () => {
  const { github, read, progress } = await bigTracker();
  github.delay = 1;
  expect(await read()).toHaveLength(150);
  expect(github.requests).toHaveLength(3 + 150);
  expect(github.mostAtOnce).toBeLessThanOrEqual(6);
  expect(progress).toContain("Reading sub-issues from GitHub (150 of 150)");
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
  github.fail(/sub_issues/, { status: 404, times: 2 });
  await expect(read()).rejects.toThrow("GitHub refused a request");
  github.summaries = false;
  expect((await read())[0].slices).toEqual([]);
  expect(ids((await read())[0].slices)).toEqual(["2"]);
});
