import { shellWord } from "../core/text.ts";
import type { Cancel } from "../generated/schemas.ts";
import type { Entry } from "../model/entry.ts";
import { rulesFor } from "../runners/registry.ts";
import { armedAt, hasFired, isReleased, seenIn } from "./bookings.ts";
import { abandonedClaims, cancelOf, isLooseEnd } from "./cancels.ts";
import type { Changeset } from "./changeset.ts";
import type { Existing } from "./existing.ts";
import { claimsIn } from "./queue/claims.ts";
import { holdOfStray, straysIn } from "./strays.ts";

export interface DestroyRequest {
  /** Without these two, it takes every PRD of every night. */
  prds?: string[];
  night?: string;
  repoUrl: string;
  timezone: string;
  now: number;
}

/** A run that the service refused counts as fired, but its routine stays armed. */
function hasStarted({ trigger }: Entry, existing: Existing): boolean {
  const seen = seenIn(existing, trigger);
  return hasFired(seen) && armedAt(seen) === undefined;
}

function whyItStays(prd: string, entry: Entry | undefined): string {
  if (!entry) return `${prd} is not booked.`;
  if (entry.phase === "ended" || entry.missed) return `${prd} has had its turn. Its result waits for afk reconcile.`;
  const release = `afk release ${shellWord(prd)} frees it all the same.`;
  if (entry.phase === "broken") return `${prd} stays: its ledger entry cannot be read. ${release}`;
  return entry.mine ? `${prd} stays: its worker has started. ${release}` : `${prd} stays: a teammate booked it.`;
}

/** The PRDs on which a command was interrupted, and which may still have its claim. */
function unfinishedIn(existing: Existing, now: number): Set<string> {
  const claimOn = claimsIn(existing, now);
  const begun = existing.prds.filter(
    (prd) => existing.intents.some((intent) => intent.prd === prd.id) && claimOn(prd).kind !== "held",
  );
  return new Set([...abandonedClaims(existing, now), ...begun.map(({ id }) => id)]);
}

/** Cancels the user's bookings that have not started, whether or not the ledger knows them. */
export function planDestroy(existing: Existing, { prds, night, repoUrl, timezone, now }: DestroyRequest): Changeset {
  const isWanted = (each: { night: string }) => night === undefined || each.night === night;
  // With its runner down, a booking that was released from outside must be taken to be armed still.
  const isUnseen = ({ trigger = "" }: Entry) => !existing.account.asked.includes(rulesFor(trigger).name);
  const mayBeArmed = (entry: Entry) =>
    isLooseEnd(entry, existing) ||
    (isUnseen(entry) && entry.mine && isReleased(entry) && entry.listed && (entry.slot ?? 0) > now);
  const isStoppable = (entry: Entry) =>
    mayBeArmed(entry) ||
    (entry.mine && entry.phase === "scheduled" && !hasStarted(entry, existing)) ||
    (entry.phase === "broken" && armedAt(seenIn(existing, entry.trigger)) !== undefined);
  const open = existing.entries
    .filter((entry) => isWanted(entry) && (!entry.reconciled || mayBeArmed(entry)))
    .sort((a, b) => (a.slot ?? 0) - (b.slot ?? 0));
  const strays = straysIn(existing, repoUrl)
    .map((stray) => ({ id: stray.prd ?? "", hold: holdOfStray(stray, timezone) }))
    .filter(({ hold }) => isWanted(hold));
  const unfinished = night === undefined ? unfinishedIn(existing, now) : new Set<string>();

  const changes: Cancel[] = [];
  const notes: string[] = [];
  for (const prd of prds ?? new Set([...[...open, ...strays].map(({ id }) => id), ...unfinished])) {
    const entries = open.filter(({ id }) => id === prd);
    const stoppable = entries.filter(isStoppable);
    const holds = strays.filter(({ id }) => id === prd).map(({ hold }) => hold);
    if (stoppable.length + holds.length === 0 && !(unfinished.has(prd) && entries.length === 0)) {
      notes.push(whyItStays(prd, entries.at(-1)));
      continue;
    }
    const cause = holds.length === 0 && stoppable.every(isReleased) ? "unfinished" : "asked";
    const cancel = cancelOf(prd, stoppable, cause, existing);
    changes.push({
      ...cancel,
      night: cancel.night ?? holds[0]?.night ?? null,
      slot: cancel.slot ?? holds[0]?.armedAt ?? null,
      holds: [...holds, ...cancel.holds],
    });
  }
  return { changes, notes, timezone };
}
