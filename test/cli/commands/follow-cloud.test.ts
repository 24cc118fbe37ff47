// A few nights of the built-in cloud worker, in which every PRD ends merged.
import { expect, test } from "vitest";
import { DAY, iso } from "../../../src/core/time.ts";
import { EVENING } from "../../kit/fixtures.mjs";
import { withWorld } from "../../kit/world.mjs";
import { playRun, useBuiltinWorker } from "../../runners/routines/scripted-worker.mjs";

const files = { ".gitignore": "plans/\ntonight.afk.yaml\n" };

async function play(w) {
  const [asks, dies, base, stacked] = w.ids;
  const prompts = {};
  const pullOf = (id) => w.github.pulls.findLast(({ branch }) => branch.startsWith(`feature/${id}-`));
  const merge = (id) => w.github.merge(pullOf(id).number, { squash: true });

  /** Books all that is queueable, plays it, and returns what ran. */
  async function night(day, meanwhile = () => {}) {
    w.now = iso(Date.parse(EVENING) + day * DAY);
    w.git("pull", "-q", "--no-rebase", "--no-edit");
    const { selected } = await w.json("init", "--all");
    if (selected.length === 0) return [];
    await w.ok("apply", "-y");
    w.git("push", "-q");
    await w.ok("plan", "--detailed-exitcode");
    meanwhile();
    for (const id of selected)
      prompts[id] = playRun(w, id, { asks: id === asks && w.sliceId(id, 2), dies: id === dies && day === 0 });
    w.now = iso(Date.parse(EVENING) + (day + 0.8) * DAY);
    return selected;
  }

  await useBuiltinWorker(w);
  expect(await night(0)).toEqual(w.ids);
  expect(pullOf(stacked).base).toBe(pullOf(base).branch);
  await w.ok("answer", asks, "The billing country's.");
  w.git("push", "-q");
  pullOf(asks).checks = [{ name: "e2e", conclusion: "failure", summary: "The basket is empty" }];
  w.github.comment(pullOf(asks).number, "Call it total.", "colleague");
  merge(base);

  const later = () => w.github.comment(pullOf(asks).number, "And round it.", "colleague");
  expect(await night(1, () => [w.advance(1), later()])).toEqual([asks, dies, stacked]);
  expect(prompts[asks]).toMatch(/Whose rate\?.*billing country.*basket is empty.*Call it total/s);
  expect(prompts[dies].match(/"title":"Part \d"/g)).toEqual(['"title":"Part 2"']);
  pullOf(asks).checks = [];
  [dies, stacked].forEach(merge);

  // The comment that came after the booking gets a night of its own, but the PR is merged before its slot.
  expect(await night(2, () => merge(asks))).toEqual([asks]);
  expect([prompts[asks].includes("And round it"), prompts[asks].includes("Call it total")]).toEqual([true, false]);
  expect(w.entry(asks, "2027-01-16")).toMatch(/^missed: /m);

  expect(await night(3)).toEqual([]);
  expect(w.github.pulls.map(({ merged, base }) => [merged, base])).toEqual(w.ids.map(() => [true, w.branch]));
  expect(w.git("ls-files", "src").split("\n")).toHaveLength(6);
  expect((await w.json("queue")).prds.filter(({ reasons }) => reasons[0]?.code !== "finished")).toEqual([]);
}

test.each([
  ["markdown", "003-feature"],
  ["github", "#3"],
])(
  "a question, red CI, reviews, a dead worker and a stack, on a %s tracker",
  (tracker, base) => {
    const prds = [{ slices: [{}, {}] }, { slices: [{}, {}] }, {}, { body: `Blocked by: ${base}\n` }];
    return withWorld({ tracker, files, prds }, play);
  },
  300_000,
);
