import { expect, test } from "vitest";
import { TRACKER_KINDS, withWorld } from "../../kit/world.mjs";

/** What each night's workers do, by PRD number. A morning with `skipped` has no status and no reconcile. */
const WEEK = [
  { runs: { 1: "merge", 2: "miss", 3: "halt" } },
  { runs: { 2: "succeed", 4: "refuse" } },
  { runs: { 4: "merge" }, skipped: true },
  { runs: { 5: "refusal" }, merges: [2] },
  { runs: { 5: "die" } },
  { runs: { 5: "merge", 6: "miss" } },
  { runs: { 6: "merge" } },
];

const WORKERS = {
  succeed: ["done", (worker, id) => worker.succeed(id)],
  merge: ["done", (worker, id) => worker.succeed(id) && worker.merge(id)],
  halt: ["halted", (worker, id) => worker.halt(id)],
  refusal: ["halted", (worker, id) => worker.halt(id, { outcome: "refusal-1d" })],
  miss: ["missed", (worker, id) => worker.fire(id)],
  refuse: ["missed", (worker, id) => worker.refuse(id)],
  die: ["stuck", (worker, id) => worker.start(id)],
};

test.each(TRACKER_KINDS)(
  "a week on a %s tracker needs no repair by hand",
  (tracker) =>
    withWorld({ tracker, prds: 6 }, async (w) => {
      let unseen = {};
      for (const [day, { runs, skipped, merges = [] }] of WEEK.entries()) {
        const night = `2027-01-${14 + day}`;
        const deeds = Object.entries(runs).map(([number, deed]) => [w.id(number), deed]);
        w.git("pull", "--ff-only");
        await w.ok("init", ...deeds.map(([id]) => id));
        await w.ok("apply", "-y");
        w.publish({}, `Book ${night}`);
        w.assertSafe(night);

        w.advance(15);
        for (const [id, deed] of deeds) {
          const [state, act] = WORKERS[deed];
          act(w.worker, id);
          unseen[id] = state;
        }
        for (const number of merges) w.worker.merge(w.id(number));

        if (!skipped) {
          const report = await w.json("status");
          const open = report.runs.filter(({ reconciled }) => !reconciled);
          expect(Object.fromEntries(open.map(({ prd, state }) => [prd, state])), night).toEqual(unseen);
          if (tracker === "markdown" && day === 0)
            expect((await w.fails("reconcile", "-y")).stderr).toContain("git pull");
          w.git("pull", "--ff-only");
          await w.ok("reconcile", "-y");
          for (const [id, deed] of deeds) if (deed === "die") await w.ok("release", id, "-y");
          w.git("push");
          expect([w.armed(), w.dirt()]).toEqual([[], []]);
          unseen = {};
        }
        w.advance(9);
      }

      expect((await w.json("status")).runs.map(({ prd, standing }) => [prd, standing])).toEqual([[w.id(3), "halted"]]);
      const { prds } = await w.json("queue");
      expect(prds.map(({ id, reasons }) => [id, reasons.map(({ code }) => code)])).toEqual([
        [w.id(3), ["no-ready-slices"]],
      ]);
    }),
  300_000,
);
