// The executor's first stage: everything that frees a PRD or a slot.
import { AfkError, type Outage } from "../core/diagnostics.ts";
import { answer } from "./answer.ts";
import { cancel } from "./cancel.ts";
import { cancelReplaced } from "./create.ts";
import { attempt, conclude, fail, type PendingChange } from "./outcomes.ts";
import { reconcile } from "./reconcile.ts";
import { release } from "./release.ts";
import type { Execution } from "./steps.ts";

/** For a create, this only cancels the bookings that it replaces, so its outcome stays open. */
async function free(context: Execution, { change, outcome }: PendingChange): Promise<Outage | undefined> {
  switch (change.action) {
    case "cancel":
      return conclude(outcome, () => cancel(context, change, outcome));
    case "release":
      return conclude(outcome, () => release(context, change, outcome));
    case "reconcile":
      return conclude(outcome, () => reconcile(context, change, outcome));
    case "answer":
      return conclude(outcome, () => answer(context, change));
    case "create":
      return attempt(outcome, () => cancelReplaced(context, change));
    default:
      return undefined;
  }
}

/** Whether the task follows on from a run of its PRD that could not be reconciled. */
const isHeldUp = ({ change }: PendingChange, tasks: PendingChange[]): boolean =>
  (change.action === "create" || change.action === "answer") &&
  tasks.some(({ outcome }) => outcome.prd === change.prd && outcome.action === "reconcile" && outcome.error);

/** Returns the outage that ends the command, if it met one. Cancels are still tried, since they stop workers. */
export async function makeRoom(context: Execution, tasks: PendingChange[]): Promise<Outage | undefined> {
  let outage: Outage | undefined;
  for (const task of tasks) {
    const { change, outcome } = task;
    if (outage && change.action !== "cancel") continue;
    if (!isHeldUp(task, tasks)) outage = (await free(context, task)) ?? outage;
    else
      fail(outcome, new AfkError({ summary: `PRD ${change.prd} was left as it is: its last run is not reconciled` }));
  }
  return outage;
}
