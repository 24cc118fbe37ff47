// What a changeset would do to the ledger's and the tracker's files, for `--diff`.

import { claimsOf } from "../claims/index.ts";
import type { FileChange } from "../git/checkout-port.ts";
import { placeEntries, releaseEntry } from "../ledger/edits.ts";
import { ledgerPath, MANIFEST, parseLedger } from "../ledger/format.ts";
import { type LedgerState, runsIn } from "../ledger/ledger.ts";
import { isClaim } from "../model/prd.ts";
import { type AnyChange, type Book, type Changeset, isBooking, type Revise } from "../plan/changeset.ts";
import type { Existing } from "../plan/existing.ts";
import { rulesOf } from "../runners/index.ts";
import { scheduledComment } from "../trackers/comments.ts";
import type { TrackerEdit, TrackerReader } from "../trackers/tracker.ts";
import { answeredEntry } from "./answer.ts";
import { cancelComment } from "./cancel.ts";
import { settleEntry } from "./reconcile.ts";
import { freeEntry, releaseEdit } from "./release.ts";
import { isRestart } from "./revise.ts";

/** The runner chooses the id of a new trigger. */
function triggerOf(change: Book | Revise): string {
  const known = change.action === "create" ? change.reuses : !change.drift.includes("routine-gone") && change.trigger;
  return known || `${rulesOf(change.request).idPrefix}KNOWN_AFTER_APPLY`;
}

type LedgerEdit = (state: LedgerState) => FileChange[];

function ledgerEdits(change: AnyChange, stamp: string): LedgerEdit[] {
  if (change.action === "release") return change.entries.map((entry) => (state) => freeEntry(state, entry, stamp));
  if (change.action === "reconcile") return [(state) => settleEntry(state, change.replay, stamp)];
  if (change.action === "answer") return [(state) => answeredEntry(state, change)];
  if (change.action === "cancel" && change.keepsClaim) return [];
  const holds = change.action === "cancel" ? change.holds : change.action === "create" ? change.replaces : [];
  const releases = holds.map(
    (hold): LedgerEdit =>
      (state) => {
        const entry = state.entries.find(({ id, night }) => id === change.prd && night === hold.night);
        const dropRow = change.action === "cancel" || (hold.early ?? hold.night === change.night);
        return entry ? releaseEntry(state, entry, { stamp, dropRow }) : [];
      },
  );
  if (change.action === "cancel") return releases;
  if (change.action === "repair" && isRestart(change)) return [];
  const trigger = triggerOf(change);
  const booked = { ...change, id: change.prd, trigger, url: rulesOf(change.request).url(trigger) };
  return [...releases, (state) => placeEntries(state, change.night, [booked])];
}

/** Runs the executor's own ledger edits, one on top of the other, on a copy. */
function ledgerChanges(changes: AnyChange[], existing: Existing, stamp: string): FileChange[] {
  const net = new Map<string, FileChange>();
  const files = new Map([
    ...runsIn(existing).map(({ path, text }) => [path, text] as const),
    ...[...existing.manifests].map(([night, text]) => [ledgerPath(night, MANIFEST), text] as const),
  ]);
  let state: LedgerState = existing;
  for (const edit of changes.flatMap((change) => ledgerEdits(change, stamp))) {
    for (const change of edit(state)) {
      net.set(change.path, { ...(net.get(change.path) ?? change), after: change.after });
      files.set(change.path, change.after);
    }
    state = { ...existing, ...parseLedger(files) };
  }
  return [...net.values()];
}

function trackerEdits(change: AnyChange, existing: Existing, today: string): TrackerEdit[] {
  if (change.action === "reconcile") return change.replay.edits;
  if (change.action === "answer") return change.edits;
  const prd = existing.prds.find(({ id }) => id === change.prd);
  if (!prd || !claimsOf(existing).inTracker || (change.action === "repair" && isRestart(change))) return [];
  if (isBooking(change))
    return [{ prd, state: "scheduled", comment: scheduledComment(change.slot, triggerOf(change)) }];
  if (change.action === "release") return isClaim(prd.role) ? [releaseEdit(prd, today)] : [];
  return prd.role === "scheduled" && !change.keepsClaim
    ? [{ prd, state: "unscheduled", comment: cancelComment(change) }]
    : [];
}

/** `today` is the date that the executor would stamp. */
export async function preview(
  { changes }: Changeset,
  existing: Existing,
  tracker: TrackerReader,
  today: string,
): Promise<FileChange[]> {
  const edits = changes.flatMap((change) => trackerEdits(change, existing, today));
  return [...ledgerChanges(changes, existing, today), ...(await tracker.preview(edits))];
}
