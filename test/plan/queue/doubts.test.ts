import { expect, test } from "vitest";
import { localWorker } from "../../../src/model/worker.ts";
import { wastesSlot } from "../../../src/plan/queue/wasted.ts";
import { OwnEvening } from "./own.mjs";

const doubts = [{ code: "unmet", message: "src/a.ts:4 sends two mails" }];

function withDoubts(worker = localWorker) {
  const evening = new OwnEvening("1");
  if (worker) evening.worker = worker;
  evening.ran("1", { closed: ["01"], doubts, drafted: true, endedAt: 100 });
  return { evening, pr: evening.pull("1", { draft: true }) };
}

test("doubts are a follow-up, which afk does not choose for them alone", () => {
  const { evening, pr } = withDoubts();
  const objection = () => wastesSlot(evening.existing)(evening.queued("1"));
  expect([evening.offer("1"), objection()]).toEqual(["doubts", expect.stringContaining("Only doubts are left")]);
  pr.conflicts = true;
  expect([evening.offer("1"), objection(), evening.work("1").doubts]).toEqual(["conflict doubts", undefined, doubts]);
});

test("doubts that a person has accepted are no work", () => {
  const { evening, pr } = withDoubts();
  pr.approvedAt = 101;
  expect([evening.offer("1"), evening.work("1").doubts]).toEqual(["open-pr", []]);
});

test("a cloud worker is not sent back to doubts", () => {
  expect(withDoubts(null).evening.offer("1")).toBe("open-pr");
});

test.each(["open", "merged"])("a slice that was taken off the branch of a PR that is %s is open work", (state) => {
  const evening = new OwnEvening("1");
  evening.addSlice("1");
  evening.ran("1", { closed: ["01", "02"] });
  evening.pull("1", { state });
  evening.existing.delivered.dropped = new Map([["feature/1-feature-1", ["02"]]]);
  const { prd, onBranch } = evening.work("1");
  expect([evening.offer("1"), onBranch]).toEqual(state === "open" ? ["slices", ["01"]] : ["build", undefined]);
  expect(prd.slices.map(({ open }) => open)).toEqual([false, true]);
});
