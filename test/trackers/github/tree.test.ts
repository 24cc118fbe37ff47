import fc from "fast-check";
import { expect, test } from "vitest";
import { isOwnSlice } from "../../../src/model/prd.ts";
import { openTracker } from "../../kit/github-tracker.mjs";

const tracking = { labels: ["tracking"] };
const ready = { labels: ["ready-for-agent"] };
const readyIds = ({ slices }) => slices.filter((slice) => slice.ready).map(({ id }) => id);
const work = (prds) => Object.fromEntries(prds.map((prd) => [prd.id, readyIds(prd)]));

test.each([
  ["## Parent PRD\r\n\r\n#10", true],
  ["### Parent issue\n\nSee acme/shop#10 for the plan.", true],
  ["Parent: #10", true],
  ["**Parent PRD:** [Loyalty](https://github.com/acme/shop/issues/10)", true],
  ["- **Parent**: [#10](https://github.com/acme/shop/issues/10)", true],
  ["Some words.\n\nPart of #10.", true],
  ["> Part of PRD #10", true],
  ["This is part of #10.", true],
  ["Slice 3 of #10", true],
  ["**PRD:** #10", true],
  ["Spec: https://github.com/acme/shop/issues/10", true],
  ["## 父 issue\n\n#10", true],
  ["PRD #10 touches this too", false],
  ["Part of acme/api#10", false],
  ["Part of the work is like #10", false],
  ["This is not part of #10", false],
  ["<!-- Parent: #10 -->", false],
  ["```\nParent: #10\n```", false],
])("%j names the parent: %s", async (body, linked) => {
  const { github, read } = await openTracker();
  github.issue(10, "PRD", tracking);
  github.issue(11, "Slice", { ...ready, body });
  expect(work(await read(true))).toEqual(linked ? { 10: ["11"] } : { 10: [], 11: ["11"] });
  expect(work(await read(false))).toEqual({ 10: [] });
});

test("a task list links issues, but no PR and nothing under another heading", async () => {
  const { github, read } = await openTracker();
  const body = "## Tasks\n\n- [ ] #11\n- [x] #12 Schema\n- [ ] #13\n- [ ] Like #14\n\n## Related\n\n- [ ] #14";
  github.issue(10, "Loyalty", { ...ready, body });
  for (const number of [11, 14]) github.issue(number, "Slice", ready);
  github.issue(12, "Schema", { state: "closed" });
  github.pull(13, "A PR");
  const prds = await read(true);
  expect(work(prds)).toEqual({ 10: ["11"], 14: ["14"] });
  expect(prds[0].slices).toMatchObject([{ id: "11" }, { id: "12", open: false }]);
});

test("one ready issue is its own slice, and its blockers are the PRD's", async () => {
  const { github, read } = await openTracker();
  github.issue(7, "Fix the redirect", { ...ready, body: "Blocked by: #8" });
  github.issue(8, "Add the route", ready);
  const [prd] = await read(true);
  expect(isOwnSlice(prd)).toBe(true);
  expect(prd).toMatchObject({ blockers: [{ kind: "prd", id: "8" }], slices: [{ id: "7", ready: true, blockers: [] }] });
});

test("a container stays open in its parent, and is the PRD of its own children", async () => {
  const { github, read } = await openTracker();
  github.issue(10, "Loyalty", ready);
  github.issue(11, "Earning", { ...ready, parent: 10 });
  github.issue(12, "Points", { ...ready, parent: 11 });
  const prds = await read(true);
  expect(work(prds)).toEqual({ 10: [], 11: ["12"] });
  expect(prds[0].slices).toMatchObject([{ id: "11", open: true }]);
});

test("ready slices under a parent with no label belong to it, and under a closed one stand alone", async () => {
  const { github, read } = await openTracker();
  github.issue(1, "Spec");
  github.issue(2, "Old spec", { state: "closed" });
  for (const parent of [1, 2]) github.issue(10 + parent, "Slice", { ...ready, parent });
  github.issue(3, "A bug in triage", { labels: ["needs-info"], comments: ["Which version?"] });
  const prds = await read(true);
  expect(work(prds)).toEqual({ 1: ["11"], 12: ["12"] });
  expect(prds[0]).toMatchObject({ role: "other", state: "" });
});

test("a PRD whose slices named it and are closed is not one ready issue", async () => {
  const { github, read } = await openTracker();
  github.issue(10, "Loyalty", ready);
  github.issue(11, "Points", { body: "Parent: #10", state: "closed" });
  github.issue(12, "Like #10", { body: "Like #10", state: "closed" });
  expect(await read(true)).toMatchObject([{ slices: [{ id: "11", open: false }] }]);
});

test("however issues are linked, each goes to one worker, and a PRD reads the same alone", async () => {
  const number = fc.option(fc.integer({ min: 1, max: 6 }), { nil: undefined, freq: 2 });
  const labels = fc.subarray(["ready-for-agent", "tracking", "scheduled"], { maxLength: 2 });
  const issue = fc.record({ labels, parent: number, named: number, task: number });
  const property = fc.asyncProperty(
    fc.array(issue, { minLength: 6, maxLength: 6 }),
    fc.boolean(),
    async (issues, summaries) => {
      const { github, read } = await openTracker({ own: true });
      github.summaries = summaries;
      issues.forEach(({ labels, parent, named, task }, index) => {
        const body = `${named ? `Parent: #${named}` : ""}\n\n${task ? `- [ ] #${task}` : ""}`;
        github.issue(index + 1, "Work", { labels, body, parent: parent === index + 1 ? undefined : parent });
      });
      const prds = await read();
      const taken = prds.flatMap(readyIds);
      expect(taken).toEqual([...new Set(taken)]);
      for (const prd of prds.slice(0, 2)) expect(await read(true, [prd.id])).toEqual([prd]);
    },
  );
  await fc.assert(property, { seed: 14, numRuns: 60 });
});

test("02 and T2 are the slice that has this number in its title, and never issue 2", async () => {
  const { github, read } = await openTracker({ own: true });
  github.issue(2, "Long done", { state: "closed" });
  github.issue(10, "Shop", { labels: ["tracking"] });
  const slice = (number, title, body) => github.issue(number, title, { labels: ["ready-for-agent"], parent: 10, body });
  slice(11, "[AFK] 02 — Schema", "Blocked by: 07");
  slice(12, "API", "Blocked by: 02");
  slice(13, "UI", "Part of #10. Blocked by #12, T2.");
  const [{ slices }] = await read();
  expect(slices.map(({ blockers }) => blockers.map(({ index, kind }) => index ?? kind))).toEqual([
    ["unclear"],
    [0],
    [1, 0],
  ]);
  expect(github.requests).not.toContain("GET /issues/10/sub_issues");
});

test("the label blocked holds an issue back, and gives way to a blocker that is named", async () => {
  const { github, read } = await openTracker();
  const labels = ["ready-for-agent", "Blocked"];
  github.issue(7, "Waits for legal", { labels });
  github.issue(8, "Builds on it", { labels, body: "Blocked by #7" });
  expect((await read(true)).map(({ blockers }) => blockers)).toEqual([
    [{ kind: "other", text: "its label Blocked" }],
    [{ kind: "prd", id: "7" }],
  ]);
});
