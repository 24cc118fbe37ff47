import { DAY } from "../core/time.ts";
import { succeeded } from "../history/state.ts";
import { runsIn } from "../ledger/ledger.ts";
import type { Entry } from "../model/entry.ts";
import { isClaim } from "../model/prd.ts";
import { runnerFor } from "../runners/index.ts";
import { isReleased } from "./bookings.ts";
import type { Changeset } from "./changeset.ts";
import type { Existing } from "./existing.ts";

function notesOn({ phase, trigger, reconciled }: Entry): string[] {
  if (reconciled) return [];
  if (phase === "ended")
    return ["Its result stays in the ledger, and afk reconcile will no longer copy it to the tracker."];
  return phase === "working" ? [runnerFor(trigger).words.onRelease] : [];
}

/** Frees a PRD whatever its state, and puts away a question that it still asks. */
export function planRelease(prd: string, existing: Existing, now: number, timezone: string): Changeset {
  const parent = existing.prds.find(({ id }) => id === prd);
  const runs = runsIn(existing).filter(({ id }) => id === prd);
  const isTonights = (entry: Entry) => isReleased(entry) && entry.listed && (entry.slot ?? 0) > now - DAY;
  const stillAsks = (entry: Entry) => entry.phase === "ended" && !succeeded(entry) && !entry.dismissed;
  const holding = runs.filter((entry) => !entry.reconciled || isTonights(entry));
  const entries = runs.filter((entry) => holding.includes(entry) || stillAsks(entry));
  const isClaimed = existing.claims.inTracker && isClaim(parent?.role);
  // A closed issue is not read, so only the journal tells that an interrupted release may have left its label on.
  const wasBegun = existing.intents.some((intent) => intent.prd === prd);
  if (!isClaimed && !wasBegun && entries.length === 0)
    return { changes: [], notes: [`${prd} has no claim to release.`], timezone };

  // A booking made without the ledger names its routine only in a comment.
  const marked = parent?.mark?.trigger;
  const unrecorded = marked && !existing.entries.some(({ trigger }) => trigger === marked) ? [marked] : [];
  const triggers = [...holding.flatMap(({ trigger }) => trigger ?? []), ...unrecorded];
  const title = parent?.title ?? entries[0]?.title ?? prd;
  return { changes: [{ action: "release", prd, title, entries, triggers }], notes: entries.flatMap(notesOn), timezone };
}
