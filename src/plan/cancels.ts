import { shellWord } from "../core/text.ts";
import { DAY, iso } from "../core/time.ts";
import type { Cancel, Hold } from "../generated/schemas.ts";
import type { Entry } from "../model/entry.ts";
import { armedAt, hasFired, isReleased, routineOf } from "./bookings.ts";
import type { Existing } from "./existing.ts";
import { claimsIn } from "./queue/claims.ts";

export function holdOf(entry: Entry, existing: Existing): Hold {
  const due = armedAt(routineOf(existing, entry.trigger));
  return { night: entry.night, trigger: entry.trigger, armedAt: due === undefined ? undefined : iso(due) };
}

export function cancelOf(prd: string, entries: Entry[], cause: Cancel["cause"], existing: Existing): Cancel {
  const latest = entries.at(-1);
  return {
    action: "cancel",
    prd,
    title: latest?.title || (existing.prds.find(({ id }) => id === prd)?.title ?? prd),
    slot: latest?.slot === undefined ? null : iso(latest.slot),
    request: null,
    cause,
    holds: entries.map((entry) => holdOf(entry, existing)),
  };
}

/** Released, but its routine is armed or was never seen to be switched off. */
export function isLooseEnd(entry: Entry, existing: Existing): boolean {
  if (!isReleased(entry) || !entry.mine) return false;
  // A worker that goes by labels can start after its entry was released, and then there is nothing left to cancel.
  const started = existing.prds.some(({ id, role }) => id === entry.id && role === "in-progress");
  return (!entry.reconciled && !started) || armedAt(routineOf(existing, entry.trigger)) !== undefined;
}

/** The PRDs whose parent still carries a claim that this user's interrupted or half-cancelled booking left. */
export function abandonedClaims(existing: Existing, now: number): string[] {
  const claimOn = claimsIn(existing, now);
  const isOwn = (id: string, trigger?: string) =>
    existing.intents.some(({ prd }) => prd === id) ||
    existing.entries.some((entry) => entry.mine && entry.trigger === trigger);
  return existing.prds
    .filter((prd) => claimOn(prd).kind === "abandoned" && isOwn(prd.id, prd.mark?.trigger))
    .map(({ id }) => id);
}

/** A run that the service refused counts as fired, but its routine stays armed. */
function hasStarted({ trigger }: Entry, existing: Existing): boolean {
  const routine = routineOf(existing, trigger);
  return hasFired(routine) && armedAt(routine) === undefined;
}

/** What `destroy` cancels, and why it leaves the rest. With no `only`, it takes every PRD. */
export function planDestroy(
  existing: Existing,
  only: string[] | undefined,
  now: number,
): { cancels: Cancel[]; notes: string[] } {
  const claimOn = claimsIn(existing, now);
  const begun = existing.prds.filter(
    (prd) => existing.intents.some((intent) => intent.prd === prd.id) && claimOn(prd).kind !== "held",
  );
  const unfinished = new Set([...abandonedClaims(existing, now), ...begun.map(({ id }) => id)]);
  // With the service down, a booking that was released from outside must be taken to be armed still.
  const mayBeArmed = (entry: Entry) =>
    isLooseEnd(entry, existing) ||
    (!existing.account && entry.mine && isReleased(entry) && entry.listed && (entry.slot ?? 0) > now);
  const open = existing.entries
    .filter((entry) => !entry.reconciled || mayBeArmed(entry))
    .sort((a, b) => (a.slot ?? 0) - (b.slot ?? 0));
  const cancels: Cancel[] = [];
  const notes: string[] = [];

  for (const prd of only ?? new Set([...open.map(({ id }) => id), ...unfinished])) {
    const entries = open.filter(({ id }) => id === prd);
    const stoppable = entries.filter(
      (entry) => mayBeArmed(entry) || (entry.mine && entry.phase === "scheduled" && !hasStarted(entry, existing)),
    );
    if (stoppable.length > 0 || (unfinished.has(prd) && entries.length === 0)) {
      cancels.push(cancelOf(prd, stoppable, stoppable.every(isReleased) ? "unfinished" : "asked", existing));
    } else notes.push(whyItStays(prd, entries.at(-1)));
  }
  return { cancels, notes };
}

function whyItStays(prd: string, entry: Entry | undefined): string {
  if (!entry) return `${prd} is not booked.`;
  if (entry.phase === "ended") return `${prd} has run. Its result waits for afk reconcile.`;
  const release = `afk release ${shellWord(prd)} frees it all the same.`;
  if (entry.phase === "broken") return `${prd} stays: its ledger entry cannot be read. ${release}`;
  return entry.mine ? `${prd} stays: its worker has started. ${release}` : `${prd} stays: a teammate booked it.`;
}

/** The entries that `release` gives up, and the routines that it switches off. */
export function planRelease(
  prd: string,
  { entries, prds }: Existing,
  now: number,
): { held: Entry[]; triggers: string[] } {
  const stillTonights = (entry: Entry) => isReleased(entry) && entry.listed && (entry.slot ?? 0) > now - DAY;
  const held = entries.filter((entry) => entry.id === prd && (!entry.reconciled || stillTonights(entry)));
  // A booking made without the ledger names its routine only in a comment.
  const marked = prds.find(({ id }) => id === prd)?.mark?.trigger;
  const unrecorded = marked && !entries.some(({ trigger }) => trigger === marked) ? [marked] : [];
  return { held, triggers: [...held.flatMap(({ trigger }) => trigger ?? []), ...unrecorded] };
}
