// The one way in which afk changes a booking, a claim or a ledger entry on a person's command.

import { groupBy } from "../core/group.ts";
import type { Outcome } from "../generated/schemas.ts";
import { type AnyChange, type Book, type Changeset, isBooking, type Revise } from "../plan/changeset.ts";
import type { Existing } from "../plan/existing.ts";
import { rulesOf } from "../runners/index.ts";
import { create } from "./create.ts";
import { makeRoom } from "./make-room.ts";
import { begin, conclude, does } from "./outcomes.ts";
import { mustDisarmFirst, NOT_ARMED_NOTE, revise } from "./revise.ts";
import { shift } from "./shift.ts";
import type { Effects, Execution, PendingChange } from "./steps.ts";
import { verify } from "./verify.ts";

const isRevision = (task: PendingChange): task is PendingChange<Revise> => does(task, "move") || does(task, "repair");
const isOpen = ({ outcome }: PendingChange) => outcome.result === "unfinished";

/** The triggers that these changes switch off, with the times for which they are armed. */
function armedTriggers(changes: AnyChange[]): Map<string, number> {
  const leaving = changes.flatMap((change): { trigger?: string; armedAt?: string }[] => {
    if (change.action === "cancel") return change.holds;
    if (change.action === "create") return change.replaces;
    return isBooking(change) && mustDisarmFirst(change) ? [change] : [];
  });
  return new Map(
    leaving.flatMap(({ trigger, armedAt }) => (trigger && armedAt ? [[trigger, Date.parse(armedAt)]] : [])),
  );
}

/** Finds what would fail every booking before anything is changed. `afk run` finds a red check in the run itself. */
async function prepare(context: Execution, bookings: (Book | Revise)[]): Promise<void> {
  if (bookings.length === 0) return;
  const requests = bookings
    .filter((change) =>
      change.action === "create"
        ? !change.assignment?.onDemand
        : change.drift.includes("settings-changed") || change.drift.includes("routine-gone"),
    )
    .map(({ request }) => request);
  if (requests[0]) await (await context.runner(rulesOf(requests[0]).name)).rehearse?.(requests);
  await (await context.tracker()).prepare();
}

function skip({ change, outcome, armed }: PendingChange): void {
  outcome.result = "skipped";
  if (!isBooking(change)) return;
  const triggers = change.action === "create" ? change.replaces.map(({ trigger }) => trigger) : [change.trigger];
  if (triggers.some((trigger) => trigger && !armed.has(trigger))) outcome.notes.push(NOT_ARMED_NOTE);
}

/** `report` gets the outcomes so far, before the first change and after each stage. */
export async function execute(
  { changes, ...terms }: Changeset,
  { prds, claims }: Pick<Existing, "prds" | "claims">,
  effects: Effects,
  report: (outcomes: Outcome[]) => void = () => {},
): Promise<Outcome[]> {
  const parentOf = (prd: string) => (claims.inTracker ? prds.find(({ id }) => id === prd) : undefined);
  const context: Execution = { ...effects, ...terms, claims, parentOf, armed: armedTriggers(changes) };
  // A plan of whole nights covers every interrupted change. One for which it has no change left nothing behind.
  for (const { prd } of terms.nights ? effects.journal.intents() : [])
    if (!changes.some((change) => change.prd === prd)) effects.journal.end(prd);
  if (changes.length === 0) return [];
  await prepare(context, changes.filter(isBooking));

  const tasks = changes.map((change) => begin(context, change));
  const outcomes = tasks.map(({ outcome }) => outcome);
  report(outcomes);
  let outage = await makeRoom(tasks);
  for (const revisions of groupBy(tasks.filter(isRevision), ({ change }) => change.night).values())
    outage ??= await shift(context, revisions);
  for (const task of tasks.filter(isOpen)) {
    report(outcomes);
    if (!outage && does(task, "create")) outage = await conclude(task, create);
    else if (!outage && isRevision(task)) outage = await conclude(task, revise);
    else skip(task);
  }
  await verify(context, tasks);
  report(outcomes);
  return outcomes;
}
