// What only a GitHub tracker can meet.
import { expect } from "vitest";
import { MORNING, SLOTS } from "../../kit/fixtures.mjs";
import { TOKEN } from "../../kit/github.mjs";
import { occurrences, scenario } from "../../kit/scenario.mjs";

const tracker = "github";

scenario("a token that cannot write is found before any change", { tracker, prds: 1 }, async (w) => {
  w.select(w.ids);
  const before = w.snapshot();
  w.github.fail(/^POST/, { status: 403, message: `Not accessible by ${TOKEN}`, times: Infinity });
  const { text } = await w.fails("apply", "--auto-approve");
  expect(text).toContain("cannot write");
  expect(text).not.toContain(TOKEN);
  expect(w.snapshot()).toEqual(before);
});

scenario("a private repo without a token is an error, not an empty queue", { tracker, prds: 1 }, async (w) => {
  expect((await w.fails("queue", { env: { GH_TOKEN: "" } })).stderr).toContain("GH_TOKEN");
});

scenario("a rate limit and a lost reply cost only time", { tracker, prds: 1 }, async (w) => {
  w.github.fail(/^GET \/issues$/, { status: 429, headers: { "retry-after": "1" } });
  w.github.fail(/POST .*comments/, { drop: true, applied: true });
  expect((await w.book(w.ids)).stderr).toContain("rate limit");
  expect(occurrences(w.comments("1"), "Scheduled for")).toBe(1);
  expect(w.git("show", "HEAD:docs/agents/triage-labels.md")).toContain("scheduled");
});

scenario("a comment that is refused rolls its booking back", { tracker, prds: 2 }, async (w) => {
  w.github.fail(/POST \/issues\/1\/comments/, { status: 403, message: "The issue is locked", times: Infinity });
  w.select(w.ids);
  await w.fails("apply", "--auto-approve");
  w.assertReleased("1");
  expect(w.armed()).toMatchObject([{ id: "2" }]);
});

scenario("results are read from GitHub, and reconciled once", { tracker, booked: 3 }, async (w) => {
  w.now = SLOTS[2];
  w.worker.succeed("1");
  w.worker.halt("2");
  w.now = MORNING;
  const { runs } = await w.json("status");
  expect(Object.fromEntries(runs.map(({ prd, state }) => [prd, state]))).toEqual({
    1: "done",
    2: "halted",
    3: "missed",
  });

  await w.ok("reconcile", "--auto-approve");
  expect(w.ids.map((id) => w.state(id))).toEqual(["tracking", "tracking", "tracking"]);
  expect(occurrences(w.comments("2", 1), "Halt RCA")).toBe(1);
  const reconciled = w.snapshot();
  await w.ok("reconcile", "--auto-approve");
  expect(w.snapshot()).toEqual(reconciled);
  const done = (await w.json("status")).runs.find(({ prd }) => prd === "1");
  expect(done).toMatchObject({ state: "done", reconciled: true, pr: { ci: "passed" } });
});

scenario(
  "a halt that is not reconciled holds its PRD, and a run that left nothing does not",
  { tracker, prds: 2 },
  async (w) => {
    await w.book(w.ids);
    w.now = SLOTS[1];
    w.worker.halt("1", { outcome: "halt-3a" });
    w.worker.fire("2");
    w.setState("2", "tracking");
    w.now = MORNING;
    const queueable = async () => (await w.json("queue", "--all")).prds.map((prd) => prd.queueable);
    expect(await queueable()).toEqual([false, true]);
    expect((await w.ok("queue", "--all")).text).toContain("afk reconcile");
    await w.ok("reconcile", "--auto-approve");
    expect(await queueable()).toEqual([true, true]);
  },
);
