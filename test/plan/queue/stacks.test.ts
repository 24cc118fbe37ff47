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

describe("a base that has run", () => {
  const stack = () => new OwnEvening("12").block("2", "1");

  test("stays built when a run that only mends its PR halts", () => {
    const evening = stack();
    evening.ran("1", { closed: ["01"] });
    evening.ran("1", { outcome: "halt-3d", assignment: { todo: ["red-ci"] } });
    evening.pull("1");
    expect(evening.offer("2")).toBe("build");
  });

  test("is not built by such a run, nor by the prospect of one", () => {
    const evening = stack();
    evening.addSlice("1");
    evening.ran("1", { outcome: "halt-3d", closed: ["01"], needsInfo: ["02"], haltsInLedger: true });
    evening.ran("1", { assignment: { todo: ["review"] } });
    evening.pull("1").conflicts = true;
    expect([evening.offer("1"), evening.offer("2")]).toEqual(["conflict", "blocked"]);
  });
});

describe("a stacked PR", () => {
  /** PRDs 1 and 2 have run, and 3 has not. */
  function stack() {
    const evening = new OwnEvening("123").block("2", "1").block("3", "2");
    evening.ran("1", { closed: ["01"], pr: "#500" });
    evening.ran("2", { closed: ["01"], pr: "#501", assignment: { after: "1" } });
    evening.pull("1");
    evening.pull("2", { base: "feature/1-feature-1" });
    const [base, top] = evening.existing.delivered.pulls;
    return { evening, base, top };
  }
  const merge = (pull, mergedAt) => Object.assign(pull, { state: "merged", mergedAt });

  test.each([
    ["is open", () => {}, ["open-pr", "build", "feature/2-feature-2"]],
    ["is merged later", (base) => merge(base, 9), ["finished", "build", undefined]],
    ["was merged before", (base) => merge(base, 1), ["build", "build", "feature/2-feature-2-2"]],
    ["is closed", (base) => Object.assign(base, { state: "closed" }), ["build", "build", "feature/2-feature-2-2"]],
  ])("that was merged into one that %s", (_how, act, expected) => {
    const { evening, base, top } = stack();
    merge(top, 5);
    act(base);
    expect([evening.offer("2"), evening.offer("3"), evening.work("3").after?.branch]).toEqual(expected);
  });

  test("is sent after its merged base twice at most", () => {
    const { evening, base } = stack();
    merge(base, 5);
    for (const _try of [1, 2]) {
      expect(evening.offer("2")).toBe("conflict");
      evening.ran("2", { assignment: { todo: ["conflict"], after: "1" } });
    }
    expect(evening.offer("2")).toBe("open-pr");
  });

  test("is left alone on the default branch, although that has a merged PR of its own", () => {
    const { evening, base, top } = stack();
    merge(base, 5);
    top.base = "main";
    evening.pull("release", { branch: "main", base: "production", state: "merged", mergedAt: 6 });
    expect(evening.offer("2")).toBe("open-pr");
  });

  test("does not move to its base's next branch", () => {
    const { evening, base } = stack();
    merge(base, 5);
    evening.addSlice("1");
    evening.ran("1", { closed: ["02"], assignment: { branch: "feature/1-feature-1-2" } });
    expect(evening.work("2").after).toEqual({ prd: "1", branch: "feature/1-feature-1" });
  });

  test("gets no follow-up on top of a PR that was closed", () => {
    const { evening, base, top } = stack();
    base.state = "closed";
    evening.existing.delivered.states.get(top.number).conflicts = true;
    expect(messages(evening, "2")).toEqual(["Its PR #501 is open, but #500 beneath it was closed"]);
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
    expect(() => start(evening)).toThrow(/It builds on 1, whose (run did not succeed|PR was closed)/);
  });

  test("a follow-up whose PR has been closed does not turn into a build", () => {
    const evening = new OwnEvening("2");
    evening.ran("2", { closed: ["01"] });
    evening.pull("2", { state: "closed" });
    evening.ran("2", { phase: "scheduled", outcome: undefined, reconciled: false, assignment: { todo: ["review"] } });
    evening.existing.entries.push(evening.existing.past.pop());
    expect(() => start(evening)).toThrow("Its PR was closed in the meantime");
  });

  test("it starts from the default branch once the base is merged, though a person still has a slice of that", () => {
    const evening = new OwnEvening("12").block("2", "1");
    evening.addSlice("1", { type: "hitl" });
    evening.ran("1", { closed: ["01"] });
    evening.pull("1", { state: "merged" });
    expect(start(evening)).toMatchObject({ kind: "build", after: undefined });
  });
});
