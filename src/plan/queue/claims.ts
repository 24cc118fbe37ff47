import { groupBy } from "../../core/group.ts";
import { shellWord } from "../../core/text.ts";
import { DAY, iso } from "../../core/time.ts";
import type { Reason } from "../../generated/schemas.ts";
import { LONGEST_RUN, runState } from "../../history/state.ts";
import type { Entry } from "../../model/entry.ts";
import type { Prd } from "../../model/prd.ts";
import { runnerFor } from "../../runners/index.ts";
import type { Existing } from "../existing.ts";

export type Claim =
  | { kind: "free" }
  | { kind: "held"; reason: Reason }
  /** Nobody used it, and it is a day old. */
  | { kind: "stale" }
  /** The parent says `scheduled`, but the booking behind that was never finished or has been released. */
  | { kind: "abandoned" };

const held = (message: string, fix: string): Claim => ({ kind: "held", reason: { code: "claimed", message, fix } });

/** A claim that is only in the tracker has no night, and no time of booking. */
function scheduledClaim(
  { id, slot, night, bookedAt }: Pick<Entry, "id" | "slot"> & Partial<Entry>,
  now: number,
): Claim {
  const release = `afk release ${shellWord(id)}`;
  if (slot === undefined) return held("It is claimed, with no slot anywhere", `Free it: ${release}`);
  const when = night ? `the night of ${night}` : iso(slot);
  if (slot > now) return held(`It is booked for ${when}`, `Leave it, or free it: ${release}`);
  if (now - (bookedAt ?? slot) >= DAY) return { kind: "stale" };
  return held(`It was booked for ${when} and has no result yet`, "See what became of it: afk status");
}

/**
 * Whether booking the PRD again may reconcile this run on the way. That takes one of afk's own workers, which go on
 * from what a run has left. A run that may pause for hours is never taken for dead by the time alone.
 */
export function canBeFollowed(entry: Entry, now: number): boolean {
  const state = runState(entry, now);
  if (entry.phase === "ended") return state !== "stuck";
  const isTimed = entry.assignment !== undefined && !runnerFor(entry.trigger).traits.startsLate;
  return entry.missed !== undefined || (entry.phase === "working" && state === "stuck" && entry.mine && isTimed);
}

function entryClaim(entry: Entry, now: number): Claim {
  const release = `afk release ${shellWord(entry.id)}`;
  if (entry.hasUnknownRunner && entry.phase !== "ended")
    return held(`It is booked with ${entry.runner}, a runner that this afk does not have`, "Upgrade afk.");
  switch (entry.phase) {
    case "scheduled":
      // afk's own workers never start this late, so the next evening need not wait for a whole day to pass.
      if (
        entry.assignment &&
        entry.mine &&
        now - (entry.slot ?? now) > LONGEST_RUN &&
        runState(entry, now) === "missed"
      )
        return { kind: "stale" };
      return scheduledClaim(entry, now);
    case "working":
      return held(`Its worker of ${entry.night} has started`, `If the worker died, free it: ${release}`);
    case "ended":
      if (entry.reconciled) return held(`Its branch of ${entry.night} needs a person`, `Once that is done: ${release}`);
      return held(`Its result of ${entry.night} is not reconciled`, "Bring the result home: afk reconcile");
    case "released":
      if (entry.missed) return { kind: "free" };
      return held("It was cancelled, but it may still be armed", `Finish the cancel: ${release}`);
    case "broken":
      return held(`Its ledger entry ${entry.path} cannot be read`, `Mend the entry, or free it: ${release}`);
    case "handed-back":
      return { kind: "free" };
  }
}

function trackerClaim(prd: Prd, entries: Entry[], begun: boolean, now: number): Claim {
  if (prd.role === "in-progress") {
    return held(`Its state is ${prd.state}`, `If nobody is working on it, free it: afk release ${shellWord(prd.id)}`);
  }
  if (prd.role !== "scheduled" || entries.some((entry) => !entry.reconciled)) return { kind: "free" };
  const { mark } = prd;
  const marked = mark && entries.find((entry) => entry.trigger === mark.trigger);
  // A comment with a slot ahead and no entry is a booking that was made without the ledger. That is not so where the
  // night has a released entry: a second booking has overwritten the first one's entry, and was then cancelled too.
  const bookedElsewhere =
    mark &&
    !marked &&
    mark.slot > now &&
    !entries.some(({ phase, slot = 0 }) => phase === "released" && Math.abs(slot - mark.slot) < DAY);
  if (marked?.phase === "released" || (begun && !bookedElsewhere)) return { kind: "abandoned" };
  return scheduledClaim({ id: prd.id, slot: mark?.slot }, now);
}

/** A merge conflict that `claims: ledger` kept out of the tracker holds its PRD as `in-progress` would. */
const needsPerson = (entry: Entry): boolean =>
  entry.haltsInLedger === true && !entry.dismissed && entry.outcome?.startsWith("halt-3e") === true;

/** Says who holds a PRD, going by both the ledger and the tracker. With `follows`, a run that is over holds nothing. */
export function claimsIn(existing: Existing, now: number, follows = false): (prd: Prd) => Claim {
  const byPrd = groupBy([...existing.past.filter(needsPerson), ...existing.entries], ({ id }) => id);
  return (prd) => {
    const entries: Entry[] = byPrd.get(prd.id) ?? [];
    const begun = existing.intents.some((intent) => intent.prd === prd.id);
    const open = entries.filter((entry) => !entry.reconciled || needsPerson(entry));
    const holding = open.filter((entry) => !(follows && canBeFollowed(entry, now)));
    const claims = holding.map((entry) => entryClaim(entry, now));
    // The parent's claim is that of a run which is over, and goes when that is reconciled.
    if (holding.length === open.length) claims.push(trackerClaim(prd, entries, begun, now));
    return claims.find(({ kind }) => kind === "held") ?? claims.find(({ kind }) => kind !== "free") ?? { kind: "free" };
  };
}
