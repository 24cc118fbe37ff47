import { AfkError, refuseIfAny } from "../core/diagnostics.ts";
import { shellWord } from "../core/text.ts";
import { iso } from "../core/time.ts";
import type { Diagnostic, QueuedPrd } from "../generated/schemas.ts";
import { clash } from "../model/slots.ts";
import { rulesFor, triggerName } from "../runners/index.ts";
import type { Trigger } from "../runners/runner.ts";
import { bookingsOf, holdOn, isReleased, LAST_CALL, seenIn } from "./bookings.ts";
import { createOf, revisionOf } from "./changes.ts";
import type { AnyChange, Book, Changeset } from "./changeset.ts";
import { queueAfterCleanUp, queueableParent, secondTrigger } from "./desired.ts";
import type { JobTime, PlanContext } from "./job.ts";
import { holdsSlot, obstaclesOf } from "./obstacles.ts";
import { reconcilesBefore } from "./replay.ts";

/** The routine's own time, or `given` where the service could not be asked. */
export function importSlot(trigger: string, routine: Trigger | undefined, given: number | undefined, now: number) {
  const slot = routine ? routine.runOnceAt : given;
  const refuse = (problem: string, fix: string) => new AfkError({ summary: `Routine ${trigger} ${problem}`, fix });
  const retime = `Give it a single time in the future at ${triggerName(trigger)}`;
  if (routine?.firedAt !== undefined) throw refuse("has fired already", "Make a new routine, and import that.");
  if (slot === undefined) throw refuse("has no one-off time", retime);
  if (given !== undefined && given !== slot)
    throw refuse(`runs at ${iso(slot)}, not at ${iso(given)}`, "Leave out --slot.");
  if (slot - now < LAST_CALL) throw refuse(`is set for ${iso(slot)}, which is too late to book`, retime);
  return slot;
}

function objectionsTo(change: Book, trigger: string, queue: Map<string, QueuedPrd>, context: PlanContext) {
  const { prd, request, replaces } = change;
  const time = Date.parse(change.slot);
  const { existing, target } = context;
  const triggers = existing.account.triggers.filter(({ id }) => id !== trigger);
  const others = { ...existing, account: { ...existing.account, triggers } };
  const leaving = new Set(replaces.map((hold) => hold.trigger));
  const owner = existing.entries.find((entry) => entry.id !== prd && entry.trigger === trigger && holdsSlot(entry));
  const conflicts = [
    ...(owner ? [`is the routine of PRD ${owner.id}`] : []),
    ...obstaclesOf(others, new Map(), leaving, target.repoUrl).flatMap(({ prd: id, title, at }) =>
      clash(at, time) ? `is within two hours of ${id === "-" ? `a worker of ${title}` : `PRD ${id} (${title})`}` : [],
    ),
  ];
  const problems: Diagnostic[] = conflicts.map((conflict) => ({
    summary: `Routine ${trigger} ${conflict}`,
    fix: "Make a routine from the request that this shows, which has a free slot:",
    command: "afk plan --json",
  }));
  const second = secondTrigger(prd, { existing: others, queue, repoUrl: target.repoUrl });
  if (second) problems.push(second);

  const seen = seenIn(existing, trigger);
  const wrong = (
    typeof seen === "object" ? rulesFor(trigger).differences(seen, request, { clearConnectors: false }) : []
  ).filter(({ field }) => field === "prompt" || field === "repo" || field === "environment");
  if (wrong.length > 0) {
    problems.push({
      summary: `Routine ${trigger} would not run PRD ${prd}`,
      detail: wrong.map(({ message }) => message).join(" "),
      fix: "Make it from the request that this shows:",
      command: "afk plan --json",
    });
  }
  return problems;
}

function changesFor(prd: string, trigger: string, place: JobTime, context: PlanContext): AnyChange[] {
  const { existing, now } = context;
  // An import that was interrupted has left its entry, and the rest of it is an ordinary repair.
  const entry = existing.entries.find((each) => each.id === prd && each.trigger === trigger && !isReleased(each));
  if (entry) {
    const hold = holdOn(prd, existing);
    if (hold)
      throw new AfkError({
        summary: `PRD ${prd} is now ${hold}`,
        fix: "Cancel its booking:",
        command: `afk destroy ${shellWord(prd)}`,
      });
    const booking = bookingsOf(existing, [entry.night], now).get(prd);
    const repair = booking?.standing === "own" && revisionOf(booking, { ...place, night: entry.night }, context);
    return repair ? [repair] : [];
  }
  const queue = queueAfterCleanUp(context);
  const change = createOf(queueableParent(prd, existing, queue), place, context);
  refuseIfAny(objectionsTo(change, trigger, queue, context));
  const imported = { routine: existing.account.triggers.find(({ id }) => id === trigger) };
  const replaces = change.replaces.filter((hold) => hold.trigger !== trigger);
  return [...reconcilesBefore([change], existing, now), { ...change, reuses: trigger, replaces, imported }];
}

/** Books a PRD on a routine that was made elsewhere, or throws every reason why it cannot. */
export function planImport(prd: string, trigger: string, place: JobTime, context: PlanContext): Changeset {
  const { timezone, connectors } = context.settings;
  const changes = changesFor(prd, trigger, place, context);
  const notes = changes.length === 0 ? [`${prd} is booked on this routine already.`] : [];
  return { changes, notes, timezone, clearConnectors: connectors === "none" };
}
