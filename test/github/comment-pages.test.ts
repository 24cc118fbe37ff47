import fc from "fast-check";
import { expect, test } from "vitest";
import { openTracker } from "../kit/github-tracker.mjs";

const HOUR = 3_600_000;
const at = (hour) => new Date(Date.parse("2026-12-01") + hour * HOUR).toISOString();
const slice = { labels: ["ready-for-agent"], parent: 1, at: at(0) };
const crowd = (hour, count) => Array(count).fill({ body: "Me too", by: "passer-by", at: at(hour) });
const ofComments = ({ requests }) => requests.filter((line) => line.endsWith("/comments"));

async function withSlices(threads) {
  const opened = await openTracker();
  opened.github.isPrivate = false;
  opened.github.issue(1, "PRD", { labels: ["tracking"], at: at(0) });
  for (const [index, comments] of threads.entries()) opened.github.issue(10 + index, "Slice", { ...slice, comments });
  return opened;
}

test("the comments of one sitting cost one request, and a stranger's are left out", async () => {
  const thread = [{ body: "Mind the cache.", at: at(50) }, ...crowd(50, 1)];
  const { github, read } = await withSlices(Array(6).fill(thread));
  github.issue(99, "A bug", { at: at(0), comments: crowd(20, 500) });
  const [{ slices }] = await read(true, ["1"]);
  expect(slices.map(({ text }) => text)).toEqual(Array(6).fill("## Comments\n\nowner, 2026-12-03:\n\nMind the cache."));
  expect(ofComments(github)).toEqual(["GET /issues/comments"]);
});

test("a crowd between the comments wastes few pages", async () => {
  const hours = [10, 20, 30, 40, 50, 60, 70, 80];
  const { github, read } = await withSlices(hours.map((hour) => [{ body: "Noted.", at: at(hour) }]));
  github.issue(99, "A bug", { at: at(0), comments: hours.flatMap((hour) => crowd(hour - 0.1, 200)) });
  expect((await read(true, ["1"]))[0].slices.filter(({ text }) => text.includes("Noted."))).toHaveLength(8);
  expect(ofComments(github).length).toBeLessThanOrEqual(8 + 4);
});

test("a comment that comes during the read does not stand in for one that the page lacks", async () => {
  const thread = [
    { body: "First.", at: at(1) },
    { body: "Second.", at: at(50) },
  ];
  const { github, read } = await withSlices(Array(4).fill(thread));
  github.onRequest = (line, when) => line === "GET /issues" && when === "after" && github.comment(10, "Third.");
  expect((await read(true, ["1"]))[0].slices[0].text).toMatch(/First.*Second.*Third/s);
});

test("whenever comments were written or edited, named PRDs read as they do thread by thread", async () => {
  const hour = fc.integer({ min: 0, max: 6 });
  const comment = fc.record({ written: hour, editedAfter: fc.option(hour, { nil: 0, freq: 2 }) });
  const threads = fc.array(fc.array(comment, { maxLength: 3 }), { minLength: 3, maxLength: 8 });
  const property = fc.asyncProperty(threads, fc.array(hour, { maxLength: 4 }), async (drawn, crowded) => {
    const toComment = ({ written, editedAfter }, index) => ({
      body: `Remark ${index}`,
      at: at(written),
      editedAt: at(written + editedAfter),
    });
    const { github, read } = await withSlices(drawn.map((thread) => thread.map(toComment)));
    github.issue(5, "A bug", { at: at(0), comments: crowded.flatMap((each) => crowd(each, 97)) });
    expect(await read(true, ["1"])).toEqual(await read(true));
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
