// Two weeks of a busy repo. The people in it review, merge and answer, and otherwise use only afk's commands.
import { expect, test } from "vitest";
import { DAY, iso, MINUTE } from "../../../src/core/time.ts";
import { EVENING } from "../../kit/fixtures.mjs";
import { withLocalWorld } from "../../kit/local.mjs";

const DAYS = 14;
const GREEN = [{ name: "ci", conclusion: "success" }];
/** Each run starts a moment after its slot, and the next one two hours after that. */
const LATER = 3 * MINUTE;
const ASKS = `if grep -q "billing" "calls/$task.$call"; then implement; else answer '{"result":"blocked","summary":"Whose rate?"}'; fi`;

/**
 * The work that arrives on each day, and what is special about it. A kind is on both trackers only where the tracker
 * plays a part: it holds questions, blockers and claims, and markdown's files are also on the branches that conflict.
 */
const ARRIVALS = {
  github: {
    0: ["red", "asks"],
    2: ["base", "stacked", "reviewed"],
    6: ["overslept"],
    8: ["turned-down"],
  },
  markdown: { 0: ["left", "right", "asks"], 2: ["base", "stacked", "turned-down"] },
};
/** These are merged after one run, and every other kind after two. */
const RUN_ONCE = ["left", "base"];

class Team {
  ids = {};
  /** What has happened once already. */
  seen = new Set();

  constructor(w) {
    this.w = w;
  }

  once = (event) => !this.seen.has(event) && this.seen.add(event);

  plan(kind) {
    const { w, ids } = this;
    const base = w.tracker === "github" ? `#${ids.base}` : `${ids.base}-feature`;
    const spec = { asks: { slices: [{}, {}] }, stacked: { body: `Blocked by: ${base}\n` } }[kind] ?? {};
    const [id] = w.addPrds([spec]);
    ids[kind] = id;
    if (kind === "asks") w.script(id, 2, ASKS);
    if (kind === "stacked") w.script(id, 1, `ls src/${ids.base}-* && implement`);
    if (kind !== "left" && kind !== "right") return;
    w.script(id, 1, `echo ${kind} >shared.txt`);
    w.script(id, "conflict", "echo both >shared.txt");
  }

  /** What the PRD's reviewer does with its open PR. Returns whether they are content. */
  review(kind, pull) {
    const { w } = this;
    const wasMended = (task) => w.filesOf(this.ids[kind], "calls").some((name) => name.includes(task));
    if (kind === "red") {
      pull.checks = wasMended("red-ci") ? GREEN : [{ name: "ci", conclusion: "failure", summary: "1 test fails" }];
      return wasMended("red-ci");
    }
    if (kind === "reviewed" && this.once("review"))
      pull.reviewComments.push({ body: "Call it total.", path: "README.md", line: 1, by: "colleague", at: w.now });
    if (kind === "turned-down" && this.once("close")) pull.state = "closed";
    // The base waits until the PR on top of it is there, and is then squashed from under it.
    if (kind === "base") return w.pullOf(this.ids.stacked) !== undefined;
    return kind === "reviewed" ? wasMended("review") : pull.state === "open";
  }

  merges(pull) {
    try {
      return (
        !pull.draft &&
        pull.base === this.w.branch &&
        this.w.originGit("merge-tree", "--write-tree", pull.base, pull.branch)
      );
    } catch {
      return false;
    }
  }

  async morning(day) {
    const { w } = this;
    for (const { prd, question } of (await w.json("status")).runs)
      if (question) await w.ok("answer", prd, "The billing country's.");
    for (const [kind, id] of Object.entries(this.ids)) {
      const pull = w.github.pulls.find(({ branch, state }) => branch.startsWith(`feature/${id}-`) && state === "open");
      if (pull && this.review(kind, pull) && this.merges(pull)) w.github.merge(pull.number, { squash: true });
    }
    // Some mornings are skipped, since a booking reconciles the run before it.
    if (day % 2 === 1) await w.ok("reconcile", "-y");
    w.git("pull", "-q");
  }

  /** Returns the PRDs that it booked. */
  async night() {
    const { w } = this;
    const { selected, night } = await w.json("init", "--all");
    if (selected.length === 0) return [];
    const { plan } = await w.json("apply", "-y");
    await w.ok("plan", "--detailed-exitcode");
    const oversleeps = selected.includes(this.ids.overslept) && this.once("sleep");
    for (const [index, { prd, slot }] of plan.timetable.entries()) {
      w.now = oversleeps ? plan.closes : iso(Date.parse(slot) + index * LATER);
      await w.outcome(prd, night);
    }
    await w.idle();
    return plan.timetable.map(({ prd }) => prd);
  }
}

test.each(Object.keys(ARRIVALS))(
  "every PRD ends merged, on a %s tracker",
  (tracker) =>
    withLocalWorld(
      { tracker, settings: { window: "20:00-02:00" }, files: { ".gitignore": "plans/\ntonight.afk.yaml\n" } },
      async (w) => {
        const team = new Team(w);
        const booked = [];
        let isQuiet = false;
        for (let day = 0; day < DAYS; day++) {
          // After a day on which nothing was booked and no PR is open, the next is the same until work arrives.
          if (isQuiet && !ARRIVALS[tracker][day] && day < DAYS - 1) continue;
          w.now = iso(Date.parse(EVENING) + day * DAY);
          for (const kind of ARRIVALS[tracker][day] ?? []) team.plan(kind);
          const tonight = await team.night();
          booked.push(...tonight);
          isQuiet = tonight.length === 0 && w.github.pulls.every(({ state }) => state !== "open");
          w.now = iso(Date.parse(EVENING) + (day + 0.6) * DAY);
          await team.morning(day);
        }

        const kinds = Object.entries(team.ids);
        const runs = Object.fromEntries(kinds.map(([kind, id]) => [kind, booked.filter((each) => each === id).length]));
        const planned = Object.values(ARRIVALS[tracker]).flat();
        expect(runs).toEqual(Object.fromEntries(planned.map((kind) => [kind, RUN_ONCE.includes(kind) ? 1 : 2])));
        const merged = w.github.pulls.filter((pull) => pull.merged).map(({ branch }) => branch.match(/\d+/)[0]);
        expect(merged.toSorted()).toEqual(w.ids.toSorted());
        expect(w.github.pulls).toHaveLength(w.ids.length + 1);
        expect((await w.json("queue")).prds.filter(({ reasons }) => reasons[0]?.code !== "finished")).toEqual([]);
        if (team.ids.right) expect(w.read("shared.txt")).toBe("both\n");
      },
    ),
  600_000,
);
