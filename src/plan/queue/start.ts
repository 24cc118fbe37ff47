// The last look at a booked PRD, when its slot has come.
import { NotStartable, type Work } from "../../model/job.ts";
import type { Worker } from "../../model/worker.ts";
import { holdOn } from "../bookings.ts";
import type { Existing } from "../existing.ts";
import { succeeded } from "./halts.ts";
import { isBuilt } from "./stacks.ts";
import { type Backlog, backlogOf } from "./work.ts";

/** Whether the PRD's latest run succeeded, and its PR has been merged since. */
function isMerged(prd: string, backlog: Backlog): boolean {
  const { runs = [], merged } = backlog.progress(prd)?.trail ?? {};
  const last = runs.at(-1);
  return last !== undefined && succeeded(last) && [...(merged?.values() ?? [])].includes(last);
}

/** What the run is to do. Throws NotStartable where it should not start after all. */
export function workAtSlot(prd: string, existing: Existing, worker: Worker, note: string | undefined): Work {
  const refuse = (summary: string) => new NotStartable({ summary });
  const parent = existing.prds.find(({ id }) => id === prd);
  const hold = holdOn(prd, existing);
  if (!parent || hold) throw refuse(`It is now ${hold ?? "closed"}`);
  const [problem] = parent.problems;
  if (problem) throw refuse(problem.message);

  const backlog = backlogOf(existing, worker);
  const work = backlog.workOf(parent, note);
  if (work.kind === "follow-up") {
    if (work.todo.length === 0) throw refuse("Nothing is left to do on its branch");
    return work;
  }
  const unbuilt = backlog.basesOf(parent).find((base) => !isBuilt(base, backlog) && !isMerged(base, backlog));
  if (unbuilt !== undefined) throw refuse(`It builds on ${unbuilt}, whose run did not succeed`);
  const pull = existing.openPrs.get(prd);
  if (pull) throw refuse(`PR #${pull.number} was opened for it in the meantime`);
  if (worker.forecast(work.prd).order.length === 0) throw refuse("No slice is left that can run");
  return backlog.basesOf(parent).every((base) => isBuilt(base, backlog)) ? work : { ...work, after: undefined };
}
