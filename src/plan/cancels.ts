import { groupBy } from "../core/group.ts";
import { iso } from "../core/time.ts";
import type { Cancel, Hold } from "../generated/schemas.ts";
import { type Entry, isBooked } from "../model/entry.ts";
import type { Prd } from "../model/prd.ts";
import { armedAt, holdOn, isIdle, isReleased, seenIn } from "./bookings.ts";
import type { Existing } from "./existing.ts";
import type { PlanContext } from "./job.ts";
import type { Placing } from "./place.ts";
import { claimsIn } from "./queue/claims.ts";

export function holdOf(entry: Entry, existing: Existing): Hold {
  const due = armedAt(seenIn(existing, entry.trigger));
  return { night: entry.night, trigger: entry.trigger, armedAt: due === undefined ? undefined : iso(due) };
}

export function cancelOf(prd: string, entries: Entry[], cause: Cancel["cause"], existing: Existing): Cancel {
  const latest = entries.at(-1);
  return {
    action: "cancel",
    prd,
    title: latest?.title || (existing.prds.find(({ id }) => id === prd)?.title ?? prd),
    night: latest?.night ?? null,
    slot: latest?.slot === undefined ? null : iso(latest.slot),
    request: null,
    cause,
    holds: entries.map((entry) => holdOf(entry, existing)),
  };
}

/** `afk run` was interrupted before it had armed the run, or has been told since not to start it. */
export function wasNeverArmed(entry: Entry, existing: Existing): boolean {
  return entry.assignment?.onDemand === true && isBooked(entry) && isIdle(seenIn(existing, entry.trigger));
}

/** Left half done: never armed, or else released with a trigger that is armed or was never seen to be switched off. */
export function isLooseEnd(entry: Entry, existing: Existing): boolean {
  if (wasNeverArmed(entry, existing)) return true;
  if (!isReleased(entry) || !entry.mine) return false;
  if (entry.missed) return armedAt(seenIn(existing, entry.trigger)) !== undefined;
  // A worker that goes by labels can start after its entry was released, and then there is nothing left to cancel.
  const started = existing.prds.some(({ id, role }) => id === entry.id && role === "in-progress");
  return (!entry.reconciled && !started) || armedAt(seenIn(existing, entry.trigger)) !== undefined;
}

/** The parent is claimed for a trigger of the user's that is off, and that the ledger has lost. */
export function hasDeadClaim({ id, role, mark }: Prd, existing: Existing, now: number): boolean {
  if (role !== "scheduled" || !mark || mark.slot <= now || !isIdle(seenIn(existing, mark.trigger))) return false;
  return !existing.entries.some((entry) => entry.trigger === mark.trigger || (entry.id === id && !entry.reconciled));
}

/** The PRDs whose parent still carries a claim that this user's interrupted or half-cancelled booking left. */
export function abandonedClaims(existing: Existing, now: number): string[] {
  if (!existing.claims.inTracker) return [];
  const claimOn = claimsIn(existing, now);
  const isOwn = (id: string, trigger?: string) =>
    existing.intents.some(({ prd }) => prd === id) ||
    existing.entries.some((entry) => entry.mine && entry.trigger === trigger);
  const isAbandoned = (prd: Prd) => claimOn(prd).kind === "abandoned" && isOwn(prd.id, prd.mark?.trigger);
  return existing.prds.filter((prd) => isAbandoned(prd) || hasDeadClaim(prd, existing, now)).map(({ id }) => id);
}

/** The user's bookings that have no slot any more, and what earlier commands left unfinished. */
export function cancelsOf({ places, overflow, bookings }: Placing, { existing, now }: PlanContext): Cancel[] {
  const own = [...bookings.values()].filter(({ standing }) => standing === "own").map(({ entry }) => entry);
  const entries = existing.entries
    .filter((entry) => own.includes(entry) || isLooseEnd(entry, existing))
    .sort((a, b) => (a.slot ?? 0) - (b.slot ?? 0));
  const causeOf = (prd: string): Cancel["cause"] => {
    if (!own.some(({ id }) => id === prd)) return "unfinished";
    return holdOn(prd, existing) ? "held" : overflow.includes(prd) ? "overflow" : "removed";
  };
  const byPrd = groupBy(entries, ({ id }) => id);
  return [...new Set([...byPrd.keys(), ...abandonedClaims(existing, now)])]
    .filter((prd) => !places.has(prd))
    .map((prd) => cancelOf(prd, byPrd.get(prd) ?? [], causeOf(prd), existing));
}
