// What a night costs in requests: six PRDs of six commented slices, in a busy public repo with 2,000 open issues.
import { expect } from "vitest";
import { EVENING, MORNING, NIGHT, REPO_URL, STORIES } from "../../kit/fixtures.mjs";
import { localScenario } from "../../kit/local-scenario.mjs";
import { scenario } from "../../kit/scenario.mjs";

const LIMIT = 60;
const [MINUTE, DAY] = [60_000, 86_400_000];
const IDS = ["1", "2", "3", "4", "5", "6"];
const slicesOf = (id) => [1, 2, 3, 4, 5, 6].map((position) => Number(id) * 10 + position);
const before = (ms) => new Date(Date.parse(EVENING) - ms).toISOString();

/** Each PRD was sliced in a week of its own and triaged two days later, with hundreds of other comments between. */
function fill({ github }) {
  github.isPrivate = false;
  for (const id of IDS) {
    const age = Number(id) * 7 * DAY;
    github.issue(Number(id), `Feature ${id}`, { labels: ["tracking"], body: STORIES, at: before(age) });
    for (const number of slicesOf(id)) {
      const comments = [{ body: "verify-after: ci", by: "colleague", at: before(age - 2 * DAY - number * MINUTE) }];
      const slice = { parent: Number(id), labels: ["ready-for-agent"], at: before(age), comments };
      github.issue(number, "[AFK] Build it", slice);
    }
  }
  for (let number = 1001; github.issues.size < 2000; number++) {
    const at = before((number - 1000) * 35 * MINUTE);
    github.issue(number, "A bug", {
      at,
      by: `user-${number % 3}`,
      comments: [{ body: "Me too", by: "passer-by", at }],
    });
  }
}

async function expectFew(w, ...args) {
  w.github.requests = [];
  const { stdout } = await w.ok(...args);
  expect(w.github.requests.length, w.github.requests.join("\n")).toBeLessThanOrEqual(LIMIT);
  return stdout;
}

async function expectFewInTheEvening(w) {
  fill(w);
  w.select(IDS);
  await expectFew(w, "plan");
  await w.book(IDS);
  expect(await expectFew(w, "plan")).toContain("No changes");
  await expectFew(w, "status");
}

const statesIn = (json) => JSON.parse(json).runs.map(({ state, pr }) => [state, pr?.ci]);

scenario("an evening of /afk-worker, and its cancelling", { tracker: "github" }, async (w) => {
  await expectFewInTheEvening(w);
  await expectFew(w, "destroy", "--auto-approve");
  expect(w.armed()).toEqual([]);
});

scenario("a morning of /afk-worker", { tracker: "github" }, async (w) => {
  fill(w);
  await w.book(IDS);
  w.now = MORNING;
  w.worker.halt("1", { outcome: "halt-3a" });
  for (const id of IDS.slice(1)) w.worker.succeed(id);
  const states = statesIn(await expectFew(w, "status", "--json"));
  expect(states.sort()).toEqual([...Array(5).fill(["done", "passed"]), ["halted", undefined]]);
});

localScenario("a local night, with six open PRs in the morning", { tracker: "github" }, async (w) => {
  await expectFewInTheEvening(w);
  w.killAll();
  w.now = MORNING;
  for (const id of IDS) {
    const [number, branch] = [500 + Number(id), w.entry(id).match(/^branch: (.*)/m)[1]];
    w.originGit("branch", branch, w.branch);
    w.elsewhere(branch, `Build ${id}`, ({ write }) => write({ [`src/${id}.txt`]: "Work\n" }));
    w.github.pull(number, `PRD ${id}`, {
      branch,
      checks: ["success"],
      comments: [{ body: "Deployed", by: "preview[bot]" }],
    });
    const closed = slicesOf(id).map((slice) => `#${slice}`);
    const result = { pr: `${REPO_URL}/pull/${number}`, "slices-closed": closed.join(" "), "run-ts": MORNING };
    w.worker.report(id, { claim: "done", outcome: "success", ...result }, NIGHT);
  }
  expect(statesIn(await expectFew(w, "status", "--json"))).toEqual(Array(6).fill(["done", "passed"]));
  w.select(
    IDS.map((prd) => ({ prd, note: "Rename it." })),
    { night: "2027-01-15" },
  );
  await expectFew(w, "plan");
});
