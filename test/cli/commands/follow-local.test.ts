import { expect } from "vitest";
import { MORNING } from "../../kit/fixtures.mjs";
import { localScenario } from "../../kit/local-scenario.mjs";

const ASKS = `if grep -q "billing" "calls/$task.$call"; then implement; else answer '{"result":"blocked","summary":"Whose rate?"}'; fi`;

localScenario(
  "one run deals with every cause, and keeps a person's commit",
  { tracker: "markdown", prds: [{ slices: [{}, {}] }], settings: { claims: "tracker" } },
  async (w) => {
    const [id] = w.ids;
    w.script(id, 2, ASKS);
    w.script(id, "conflict", `echo both >src/${id}-01.txt`);
    await w.fails("run", id, "-y");
    const pull = w.pullOf(id);
    w.now = MORNING;
    w.elsewhere(pull.branch, "Add a file by hand", ({ write }) => write({ "by-hand.txt": "kept\n" }));
    pull.checks = [{ name: "e2e", conclusion: "failure", summary: "The basket is empty" }];
    w.github.comment(pull.number, "Call it total.", "colleague");
    await w.ok("answer", id, "The billing country's.");
    w.publish({ [`src/${id}-01.txt`]: "theirs\n" });
    const offer = async () => (await w.json("queue")).prds[0].todo;
    expect(await offer()).toEqual(["conflict", "red-ci", "review", "slices"]);

    await w.ok("run", id, "-y");
    pull.checks = [];
    await w.ok("reconcile", "-y");
    w.git("push");
    expect([await offer(), pull.draft, pull.comments.length, w.github.pulls.length]).toEqual([[], false, 2, 1]);
    w.github.merge(pull.number);
    w.git("pull");
    expect([w.read("by-hand.txt"), w.read(`src/${id}-01.txt`), w.state(id, 2)]).toEqual(["kept\n", "both\n", "done"]);
  },
);

localScenario("a missed run is carried over with its note", { tracker: "markdown", prds: 1 }, async (w) => {
  const [id] = w.ids;
  await w.book([{ prd: id, note: "Keep the old URL." }]);
  w.now = MORNING;
  expect(await w.outcome(id)).toBe("missed");
  await w.idle();
  w.advance(9);
  expect((await w.json("init")).selected).toEqual([id]);
  expect(w.read("tonight.afk.yaml")).toContain("Keep the old URL.");
});
