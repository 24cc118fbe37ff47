import { iso } from "../core/time.ts";
import type { Cancel, Hold } from "../generated/schemas.ts";
import type { Entry } from "../model/entry.ts";
import { armedAt, isReleased, seenIn } from "./bookings.ts";
import type { Existing } from "./existing.ts";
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

/** Released, but its trigger is armed or was never seen to be switched off. */
export function isLooseEnd(entry: Entry, existing: Existing): boolean {
  if (!isReleased(entry) || !entry.mine) return false;
  if (entry.missed) return armedAt(seenIn(existing, entry.trigger)) !== undefined;
  // A worker that goes by labels can start after its entry was released, and then there is nothing left to cancel.
  const started = existing.prds.some(({ id, role }) => id === entry.id && role === "in-progress");
  return (!entry.reconciled && !started) || armedAt(seenIn(existing, entry.trigger)) !== undefined;
}

/** The PRDs whose parent still carries a claim that this user's interrupted or half-cancelled booking left. */
export function abandonedClaims(existing: Existing, now: number): string[] {
  if (existing.claims === "ledger") return [];
  const claimOn = claimsIn(existing, now);
  const isOwn = (id: string, trigger?: string) =>
    existing.intents.some(({ prd }) => prd === id) ||
    existing.entries.some((entry) => entry.mine && entry.trigger === trigger);
  return existing.prds
    .filter((prd) => claimOn(prd).kind === "abandoned" && isOwn(prd.id, prd.mark?.trigger))
    .map(({ id }) => id);
}
