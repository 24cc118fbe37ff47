// The executor's first stage: everything that frees a PRD or a slot.
import { AfkError, type Outage } from "../core/diagnostics.ts";
import { answer } from "./answer.ts";
import { cancel } from "./cancel.ts";
import { cancelReplaced } from "./create.ts";
import { attempt, conclude, does, fail } from "./outcomes.ts";
import { reconcile } from "./reconcile.ts";
import { release } from "./release.ts";
import type { PendingChange } from "./steps.ts";

/** For a create, this only cancels the bookings that it replaces, so its outcome stays open. */
async function free(task: PendingChange): Promise<Outage | undefined> {
  if (does(task, "cancel")) return conclude(task, cancel);
  if (does(task, "release")) return conclude(task, release);
  if (does(task, "reconcile")) return conclude(task, reconcile);
  if (does(task, "answer")) return conclude(task, answer);
  return does(task, "create") ? attempt(task, cancelReplaced) : undefined;
}

/** Whether the task follows on from a run of its PRD that could not be reconciled. */
const isHeldUp = ({ change }: PendingChange, tasks: PendingChange[]): boolean =>
  (change.action === "create" || change.action === "answer") &&
  tasks.some(({ outcome }) => outcome.prd === change.prd && outcome.action === "reconcile" && outcome.error);

/** Returns the outage that ends the command, if it met one. Cancels are still tried, since they stop workers. */
export async function makeRoom(tasks: PendingChange[]): Promise<Outage | undefined> {
  let outage: Outage | undefined;
  for (const task of tasks) {
    const { change, outcome } = task;
    if (outage && change.action !== "cancel") continue;
    if (!isHeldUp(task, tasks)) outage = (await free(task)) ?? outage;
    else
      fail(outcome, new AfkError({ summary: `PRD ${change.prd} was left as it is: its last run is not reconciled` }));
  }
  return outage;
}
