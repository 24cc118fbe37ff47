import { describe, expect, test } from "vitest";
import { workAtSlot } from "../../../src/plan/queue/start.ts";
import { OwnEvening } from "./own.mjs";

const messages = (evening, id) => evening.queued(id).reasons.map(({ message }) => message);

describe("the queue", () => {
  test("stacks a PRD on one that can be booked, and on the top of a chain", () => {
    const evening = new OwnEvening("123").block("2", "1").block("3", "1", "2");
    expect(evening.queue().map(({ queueable, after }) => [queueable, after])).toEqual([
      [true, []],
      [true, ["1"]],
      [true, ["2"]],
    ]);
    expect(evening.work("3").after).toEqual({ prd: "2", branch: "feature/2-feature-2" });
  });

  test("cannot stack on two, on one that cannot run, or for /afk-worker", () => {
    const evening = new OwnEvening("1234").block("3", "1", "2").block("4", "3");
    expect([messages(evening, "3"), messages(evening, "4")]).toEqual([
      ["It is blocked by PRD 1 and PRD 2, and it can be stacked on only one"],
      ["It is blocked by PRD 3"],
    ]);
    evening.block("3", "1").worker = { ...evening.worker, own: false };
    expect(evening.offer("3")).toBe("blocked");
  });

  test("names a cycle, also for a PRD that only leads into it", () => {
    const evening = new OwnEvening("1234").block("1", "2").block("2", "3").block("3", "1").block("4", "1");
    expect([messages(evening, "1"), evening.offer("4")]).toEqual([
      ["Its blockers form a cycle: 1 → 2 → 3 → 1"],
      "blocked",
    ]);
  });

  test("forgets a blocker whose run is merged", () => {
    const evening = new OwnEvening("12").block("2", "1");
    evening.ran("1", { closed: ["01"] });
    evening.pull("1", { state: "merged" });
    expect([evening.queued("2").after, evening.work("2").after, evening.offer("2")]).toEqual([[], undefined, "build"]);
  });
});

describe("the plan", () => {
  const problems = (evening, ids) => [...evening.attempt(ids).problems].map(([index, { summary }]) => [index, summary]);
  const OUT_OF_ORDER = "PRD 2 builds on 1, which would not run before it";

  test("wants the base first", () => {
    const evening = new OwnEvening("12").block("2", "1");
    expect(["12", "21", "2"].map((ids) => problems(evening, ids))).toEqual([
      [],
      [[0, OUT_OF_ORDER]],
      [[0, OUT_OF_ORDER]],
    ]);
  });

  test("needs no base that is built already", () => {
    const evening = new OwnEvening("12").block("2", "1");
    evening.ran("1", { closed: ["01"] });
    evening.pull("1");
    expect(evening.plan("2").timetable).toMatchObject([{ prd: "2", after: "1" }]);
  });
});

describe("at its slot", () => {
  const start = (evening) => workAtSlot("2", evening.existing, evening.worker);

  test.each([
    ["never ran", () => {}],
    ["halted", (e) => [e.ran("1", { outcome: "halt-3d", needsInfo: ["01"] }), e.pull("1")]],
    ["was turned down", (e) => [e.ran("1", { closed: ["01"] }), e.pull("1", { state: "closed" })]],
  ])("a PRD does not start where its base %s", (_how, act) => {
    const evening = new OwnEvening("12").block("2", "1");
    act(evening);
    expect(() => start(evening)).toThrow("It builds on 1, whose run did not succeed");
  });

  test("it starts from the default branch once the base is merged, though a person still has a slice of that", () => {
    const evening = new OwnEvening("12").block("2", "1");
    evening.addSlice("1", { type: "hitl" });
    evening.ran("1", { closed: ["01"] });
    evening.pull("1", { state: "merged" });
    expect(start(evening)).toMatchObject({ kind: "build", after: undefined });
  });
});
