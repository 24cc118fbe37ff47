import { iso } from "../core/time.ts";
import type { Create, Hold, Revision, Selection } from "../generated/schemas.ts";
import { nightOf } from "../model/night.ts";
import type { Prd } from "../model/prd.ts";
import { differences } from "../runners/routines/compare.ts";
import { armedAt, hasFired, type OwnBooking } from "./bookings.ts";
import { holdOf, isLooseEnd } from "./cancels.ts";
import { straysOf } from "./desired.ts";
import { driftOf } from "./drift.ts";
import type { Existing } from "./existing.ts";
import { requestFor, type Target } from "./request.ts";

export interface ChangeContext {
  selection: Selection;
  existing: Existing;
  target: Target;
  /** Whether a booking puts a claim on its parent. */
  trackerClaims: boolean;
  newUuid(): string;
}

/** What must be given up before a queueable PRD is booked: it may have one entry and one armed routine. */
export function earlierHolds(prd: string, { existing, target, selection }: ChangeContext): Hold[] {
  const entries = existing.entries.filter(
    (entry) => entry.id === prd && (!entry.reconciled || isLooseEnd(entry, existing)),
  );
  const strays = straysOf(prd, target.repoUrl, existing).map((routine) => {
    const due = armedAt(routine) ?? 0;
    return { night: nightOf(due, selection.timezone), trigger: routine.id, armedAt: iso(due) };
  });
  return [...entries.map((entry) => holdOf(entry, existing)), ...strays];
}

export function createOf(parent: Prd, slot: number, context: ChangeContext): Create {
  const { selection, existing, target } = context;
  const { id: prd, title, state } = parent;
  const order = { prd, parent, night: selection.night, slot, model: selection.model };
  const request = requestFor(target, { ...order, uuid: context.newUuid() });

  // The service has no delete, so a routine that an interrupted apply made is used again.
  const intent = existing.intents.find((begun) => begun.prd === prd);
  const left = existing.account?.routines.find(({ uuid }) => uuid !== undefined && uuid === intent?.uuid);
  const usable =
    left &&
    !left.enabled &&
    !hasFired(left) &&
    !existing.entries.some(({ trigger }) => trigger === left.id) &&
    differences(left, request, { clearConnectors: false }).every(
      ({ field }) => field === "enabled" || field === "time",
    );
  const replaces = earlierHolds(prd, context);
  return {
    action: "create",
    prd,
    title,
    slot: iso(slot),
    request,
    state,
    replaces,
    reuses: usable ? left.id : undefined,
  };
}

/** Undefined where the booking is already as it should be. */
export function revisionOf(booking: OwnBooking, slot: number, context: ChangeContext): Revision | undefined {
  const { selection, existing, target } = context;
  const { entry, routine, trigger } = booking;
  const parent = existing.prds.find(({ id }) => id === entry.id);
  const prompt = typeof routine === "object" ? routine.prompt : undefined;
  const body = requestFor(target, {
    prd: entry.id,
    parent,
    night: selection.night,
    slot: booking.slot,
    model: selection.model,
    prompt,
    uuid: context.newUuid(),
  });
  const writable =
    parent?.role !== "closed" && !parent?.problems.some(({ code }) => code !== "not-pushed" && code !== "behind");
  const drift = driftOf(booking, {
    body,
    clearConnectors: selection.connectors === "none",
    claimed: context.trackerClaims && writable ? parent : undefined,
  });
  if (slot === booking.slot && drift.length === 0) return undefined;
  return {
    action: slot === booking.slot ? "repair" : "move",
    prd: entry.id,
    title: entry.title || (parent?.title ?? entry.id),
    slot: iso(slot),
    request: { ...body, run_once_at: iso(slot) },
    from: iso(booking.slot),
    trigger,
    armedAt: holdOf(entry, existing).armedAt,
    drift,
  };
}
