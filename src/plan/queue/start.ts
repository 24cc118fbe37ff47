// The last look at a booked PRD, when its slot has come.
import { type Entry, isBooked } from "../../model/entry.ts";
import { NotStartable, type Work } from "../../model/job.ts";
import type { Prd } from "../../model/prd.ts";
import type { Worker } from "../../model/worker.ts";
import { holdOn } from "../bookings.ts";
import type { Existing } from "../existing.ts";
import { isBuilt, isMerged } from "./stacks.ts";
import { backlogOf } from "./work.ts";

const isBookedAsFollowUp = (prd: string, { entries }: Existing): boolean =>
  entries.some((entry) => entry.id === prd && isBooked(entry) && entry.assignment?.todo.length);

/**
 * The work of a run that lost its machine, and has nothing left but its branch. It is what the run had at first, so the
 * slices that it pushed count as its own, and its red checks and reviews are not taken for dealt with.
 */
function workAfterLoss(
  cutOff: Entry,
  parent: Prd,
  existing: Existing,
  worker: Worker,
  note?: string,
): Work | undefined {
  const { assignment } = cutOff;
  const { kind, branch, after } = backlogOf(existing, worker).workOf(parent);
  // It has pushed nothing, or its PR is no longer open.
  if (!assignment || kind === "build") return undefined;
  const untried = { ...assignment, checks: [], reviewsUpTo: undefined, botRounds: undefined };
  const before: Entry = { ...cutOff, assignment: untried, phase: assignment.todo.length > 0 ? "working" : "scheduled" };
  const entries = existing.entries.map((entry) => (entry === cutOff ? before : entry));
  const work = backlogOf({ ...existing, entries }, worker).workOf(parent, note);
  if (work.kind === "build") return { ...work, branch, after };
  // With all of its work pushed, it has still to check that and to finish its PR.
  return work.todo.length > 0 ? work : { ...work, todo: ["slices"] };
}

/** What the run is to do. Throws NotStartable where it should not start after all. */
export function workAtSlot(prd: string, existing: Existing, worker: Worker, note: string | undefined): Work {
  const refuse = (summary: string) => new NotStartable({ summary });
  const parent = existing.prds.find(({ id }) => id === prd);
  const hold = holdOn(prd, existing);
  if (!parent || hold) throw refuse(`It is now ${hold ?? "closed"}`);
  const [problem] = parent.problems;
  if (problem) throw refuse(problem.message);

  const cutOff = existing.entries.find(({ id, phase, reconciled }) => id === prd && phase === "working" && !reconciled);
  const resumed = cutOff && workAfterLoss(cutOff, parent, existing, worker, note);
  if (resumed) return resumed;

  const backlog = backlogOf(existing, worker);
  const work = backlog.workOf(parent, note);
  if (work.kind === "follow-up") {
    if (work.todo.length === 0) throw refuse("Nothing is left to do on its branch");
    return work;
  }
  const { history, finished } = backlog.progressOf(parent);
  if (finished) throw refuse("It was finished in the meantime");
  // Nobody approved building it all again.
  if (history.turnedDown && (cutOff || isBookedAsFollowUp(prd, existing)))
    throw refuse("Its PR was closed in the meantime");
  const unbuilt = backlog.basesOf(parent).find((base) => !isBuilt(base, backlog) && !isMerged(base, backlog));
  if (unbuilt !== undefined) {
    const why = backlog.progress(unbuilt)?.history.turnedDown ? "PR was closed" : "run did not succeed";
    throw refuse(`It builds on ${unbuilt}, whose ${why}`);
  }
  const pull = existing.openPrs.get(prd);
  if (pull) throw refuse(`PR #${pull.number} was opened for it in the meantime`);
  if (worker.forecast(work.prd).order.length === 0) throw refuse("No slice is left that can run");
  return work.after && isBuilt(work.after.prd, backlog) ? work : { ...work, after: undefined };
}
