import { iso } from "../core/time.ts";
import type { Hold } from "../generated/schemas.ts";
import type { Entry } from "../model/entry.ts";
import { type Prd, unlistedPrd } from "../model/prd.ts";
import { RUNNERS, rulesFor } from "../runners/index.ts";
import type { Request } from "../runners/runner.ts";
import { type Booking, isIdle, isReleased, type OwnBooking, seenIn } from "./bookings.ts";
import { holdOf, isLooseEnd } from "./cancels.ts";
import type { Book, Revise } from "./changeset.ts";
import { driftOf } from "./drift.ts";
import { briefingOf, type JobTime, jobOf, type PlanContext } from "./job.ts";
import { canBeFollowed } from "./queue/claims.ts";
import { holdOfUnrecorded, unrecordedOf } from "./unrecorded.ts";

/** A run that is over, and has to be reconciled before its PRD is booked again. */
const hasResult = (entry: Entry, now: number): boolean => !entry.reconciled && canBeFollowed(entry, now);

/** What must be given up before a PRD is booked: it may have one entry and one armed trigger. */
export function earlierHolds(prd: string, { existing, target, settings, now }: PlanContext): Hold[] {
  const entries = existing.entries.filter(
    (entry) => entry.id === prd && ((!entry.reconciled && !hasResult(entry, now)) || isLooseEnd(entry, existing)),
  );
  return [
    ...entries.map((entry): Hold => ({ ...holdOf(entry, existing), early: (entry.slot ?? 0) > now || undefined })),
    ...unrecordedOf(prd, target.repoUrl, existing).map((unrecorded) => holdOfUnrecorded(unrecorded, settings.timezone)),
  ];
}

/** The routines service has no delete, so a trigger that an apply made and could not finish with is used again. */
function leftOver(prd: string, night: string, request: Request, context: PlanContext): string | undefined {
  const { existing, settings } = context;
  const { rules } = RUNNERS[settings.runner];
  const intent = existing.intents.find((begun) => begun.prd === prd);
  const left = existing.account.triggers.find(
    ({ id, key }) => id.startsWith(rules.idPrefix) && key !== undefined && key === intent?.uuid,
  );
  if (!left || !isIdle(left)) return undefined;
  // The new booking overwrites the entry of a failed one in the same night, and any other entry keeps its trigger.
  const isOverwritten = (entry: Entry) => entry.night === night && isReleased(entry) && entry.reconciled;
  if (existing.entries.some((entry) => entry.trigger === left.id && !isOverwritten(entry))) return undefined;
  const differences = rules.differences(left, request, { clearConnectors: false });
  return differences.every(({ field }) => field === "enabled" || field === "time") ? left.id : undefined;
}

export function createOf(parent: Prd, place: JobTime, context: PlanContext): Book {
  const { id: prd, title, state } = parent;
  const job = jobOf(parent, place, context);
  const request = RUNNERS[context.settings.runner].rules.request(job);
  const results = context.existing.entries.filter((entry) => entry.id === prd && hasResult(entry, context.now));
  return {
    action: "create",
    prd,
    title,
    night: place.night,
    slot: iso(place.slot),
    request,
    state,
    replaces: earlierHolds(prd, context),
    reuses: leftOver(prd, place.night, request, context),
    reconciles: results.length > 0 ? results.map(({ night }) => night) : undefined,
    ...briefingOf(job.work, context.target),
  };
}

/** Moves a booking within its night, or repairs it. Undefined where it is already as it should be. */
export function revisionOf(booking: OwnBooking, place: JobTime, context: PlanContext): Revise | undefined {
  const { existing, target } = context;
  const { entry, seen, trigger } = booking;
  const rules = rulesFor(trigger);
  const parent = existing.prds.find(({ id }) => id === entry.id);
  const job = jobOf(parent ?? unlistedPrd(entry.id), { ...place, slot: booking.slot }, context);
  // A prompt is written from the tracker. While the PRD is missing, unreadable or without work, the old prompt stays.
  const { kind, todo, prd } = job.work;
  const hasWork = kind === "follow-up" ? todo.length > 0 : prd.slices.some((slice) => target.worker.takes(slice));
  const inDoubt = !parent || parent.problems.length > 0 || !hasWork;
  const request = rules.request(job, inDoubt && typeof seen === "object" ? seen : undefined);
  const drift = driftOf(booking, request, context);
  if (place.slot === booking.slot && drift.length === 0) return undefined;
  return {
    action: place.slot === booking.slot ? "repair" : "move",
    prd: entry.id,
    title: entry.title || (parent?.title ?? entry.id),
    night: entry.night,
    slot: iso(place.slot),
    request: rules.movedTo(request, iso(place.slot)),
    from: iso(booking.slot),
    trigger,
    armedAt: holdOf(entry, existing).armedAt,
    drift,
    ...(inDoubt ? { assignment: entry.assignment, fingerprints: entry.fingerprints } : briefingOf(job.work, target)),
  };
}

/** The repair of a run that has begun or is due, and that nothing is alive to carry out. It changes nothing else. */
export function restartOf({ standing, entry }: Booking, context: PlanContext): Revise | undefined {
  const { id: prd, title, night, slot, trigger } = entry;
  const seen = seenIn(context.existing, trigger);
  if (standing === "own" || slot === undefined || !trigger) return undefined;
  if (typeof seen !== "object" || !seen.unattended || !seen.request) return undefined;
  const at = iso(slot);
  return {
    action: "repair",
    prd,
    title,
    night,
    slot: at,
    from: at,
    request: seen.request,
    trigger,
    drift: ["runner-stopped"],
  };
}

/** An entry belongs to one night and one runner, so a booking that leaves either is replaced and not moved. */
export const staysIn = ({ entry, trigger }: OwnBooking, { night }: JobTime, { settings }: PlanContext): boolean =>
  entry.night === night && rulesFor(trigger).name === settings.runner;

/** What gives the PRD this place. Undefined where it has it already. */
export function changeFor(prd: string, place: JobTime, booking: Booking | undefined, context: PlanContext) {
  if (booking?.standing === "own" && staysIn(booking, place, context)) return revisionOf(booking, place, context);
  const parent = context.existing.prds.find(({ id }) => id === prd);
  return parent && createOf(parent, place, context);
}
