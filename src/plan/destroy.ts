import { shellWord } from "../core/text.ts";
import type { Hold } from "../generated/schemas.ts";
import type { Entry } from "../model/entry.ts";
import { rulesFor } from "../runners/index.ts";
import { armedAt, hasFired, isReleased, seenIn } from "./bookings.ts";
import { abandonedClaims, cancelOf, isLooseEnd } from "./cancels.ts";
import type { Cancellation, Changeset } from "./changeset.ts";
import type { Existing } from "./existing.ts";
import { claimsIn } from "./queue/claims.ts";
import { holdOfUnrecorded, unrecordedIn } from "./unrecorded.ts";

interface DestroyRequest {
  /** Without these two, it takes every PRD of every night. */
  prds?: string[];
  night?: string;
  repoUrl: string;
  timezone: string;
  now: number;
}

const OUT_OF_SIGHT =
  "The ledger has no booking and the list of routines was cut short, so afk cannot see one that another machine made. Look at https://claude.ai/code/routines";

/** On GitHub, the comments on the issues name every routine, whatever the ledger has lost. */
export const mayHideRoutines = (existing: Existing): boolean =>
  existing.account.cutShort && existing.entries.length === 0 && !existing.claims.shared;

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

/** Someone else released the entry. If its runner could not be asked, its trigger counts as still armed. */
function mayBeArmedUnseen(entry: Entry, { account }: Existing, now: number): boolean {
  const isUnseen = !account.asked.includes(rulesFor(entry.trigger ?? "").name);
  return isUnseen && entry.mine && isReleased(entry) && entry.listed && (entry.slot ?? 0) > now;
}

function isStoppable(entry: Entry, existing: Existing, now: number): boolean {
  if (isLooseEnd(entry, existing) || mayBeArmedUnseen(entry, existing, now)) return true;
  if (entry.reconciled) return false;
  if (entry.phase === "broken") return armedAt(seenIn(existing, entry.trigger)) !== undefined;
  return entry.mine && entry.phase === "scheduled" && !hasStarted(entry, existing);
}

function stopOf(prd: string, entries: Entry[], loose: Hold[], existing: Existing): Cancellation {
  const cause = loose.length === 0 && entries.every(isReleased) ? "unfinished" : "asked";
  const cancel = cancelOf(prd, entries, cause, existing);
  return {
    ...cancel,
    night: cancel.night ?? loose[0]?.night ?? null,
    slot: cancel.slot ?? loose[0]?.armedAt ?? null,
    holds: [...loose, ...cancel.holds],
  };
}

/** Names the bookings that stay although the PRD that they build on is cancelled. */
function stackNotes(changes: Cancellation[], entries: Entry[]): string[] {
  const isCancelled = (prd: string | undefined) => changes.some((change) => change.prd === prd && !change.keepsClaim);
  return entries.flatMap(({ id, phase, reconciled, assignment }) =>
    phase === "scheduled" && !reconciled && isCancelled(assignment?.after) && !isCancelled(id)
      ? `${id} builds on ${assignment?.after}, so it may not start. To cancel it too: afk destroy ${shellWord(id)}`
      : [],
  );
}

/** Cancels the user's bookings that have not started, and switches off every other armed trigger of the repo. */
export function planDestroy(existing: Existing, { prds, night, repoUrl, timezone, now }: DestroyRequest): Changeset {
  const isWanted = (each: { night: string }) => night === undefined || each.night === night;
  const entries = existing.entries.toSorted((a, b) => (a.slot ?? 0) - (b.slot ?? 0));
  const stoppable = entries.filter((entry) => isStoppable(entry, existing, now));
  const staying = entries.filter((entry) => !entry.reconciled && !stoppable.includes(entry));
  // The ledger does not know these, or says that their run has begun, as after a worker that a person started by hand.
  const loose = unrecordedIn({ ...existing, entries: stoppable }, repoUrl)
    .map((unrecorded) => ({ id: unrecorded.prd ?? "", hold: holdOfUnrecorded(unrecorded, timezone) }))
    .filter(({ hold }) => isWanted(hold));
  const unfinished = night === undefined ? unfinishedIn(existing, now) : new Set<string>();
  const booked = entries.filter((entry) => isWanted(entry) && (stoppable.includes(entry) || staying.includes(entry)));

  const changes: Cancellation[] = [];
  const notes: string[] = [];
  for (const prd of prds ?? new Set([...[...booked, ...loose].map(({ id }) => id), ...unfinished])) {
    const own = booked.filter(({ id }) => id === prd);
    const stopped = own.filter((entry) => stoppable.includes(entry));
    const holds = loose.filter(({ id }) => id === prd).map(({ hold }) => hold);
    if (stopped.length + holds.length === 0 && !(unfinished.has(prd) && own.length === 0)) {
      notes.push(whyItStays(prd, own.at(-1)));
      continue;
    }
    const isKnown = (hold: Hold) => entries.some(({ trigger }) => trigger === hold.trigger);
    const keepsClaim = staying.some(({ id }) => id === prd) || holds.some(isKnown);
    if (keepsClaim && holds.length > 0) changes.push({ ...stopOf(prd, [], holds, existing), keepsClaim });
    if (!keepsClaim || stopped.length > 0) changes.push(stopOf(prd, stopped, keepsClaim ? [] : holds, existing));
  }
  if (mayHideRoutines(existing)) notes.push(OUT_OF_SIGHT);
  return { changes, notes: [...notes, ...stackNotes(changes, entries)], timezone };
}
