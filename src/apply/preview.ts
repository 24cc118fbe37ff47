import type { Plan } from "../generated/schemas.ts";
import type { FileChange } from "../git/checkout-port.ts";
import { placeEntries, releaseEntry } from "../ledger/edits.ts";
import { ledgerPath, MANIFEST, parseLedger } from "../ledger/format.ts";
import type { LedgerState } from "../ledger/ledger.ts";
import type { Existing } from "../plan/existing.ts";
import { routineUrl } from "../runners/routines/routines.ts";
import { scheduledComment } from "../trackers/comments.ts";
import { claimsInTracker, type TrackerEdit, type TrackerReader } from "../trackers/tracker.ts";
import { cancelComment } from "./cancel.ts";

/** The service chooses the id of a new routine. */
const NEW_TRIGGER = "trig_KNOWN_AFTER_APPLY";

function bookingsIn({ changes }: Plan) {
  return changes.flatMap((change) => {
    if (change.action === "cancel") return [];
    const trigger =
      change.action === "create" ? change.reuses : change.drift.includes("routine-gone") ? undefined : change.trigger;
    return {
      id: change.prd,
      title: change.title,
      slot: change.slot,
      trigger: trigger ?? NEW_TRIGGER,
      url: routineUrl(trigger ?? NEW_TRIGGER),
    };
  });
}

/** Runs the apply's own ledger edits, one on top of the other, on a copy. */
function ledgerChanges(plan: Plan, existing: Existing, stamp: string): FileChange[] {
  const net = new Map<string, FileChange>();
  let state: LedgerState = existing;
  const take = (changes: FileChange[]) => {
    for (const change of changes) net.set(change.path, { ...(net.get(change.path) ?? change), after: change.after });
    const files = new Map([
      ...existing.entries.map(({ path, text }) => [path, text] as const),
      ...[...existing.manifests].map(([night, text]) => [ledgerPath(night, MANIFEST), text] as const),
      ...[...net.values()].map(({ path, after }) => [path, after] as const),
    ]);
    state = { ...existing, ...parseLedger(files) };
  };
  for (const change of plan.changes) {
    const holds = change.action === "cancel" ? change.holds : change.action === "create" ? change.replaces : [];
    for (const hold of holds) {
      const entry = state.entries.find(({ id, night }) => id === change.prd && night === hold.night);
      const dropRow = change.action === "cancel" || hold.night === plan.night;
      if (entry) take(releaseEntry(state, entry, { stamp, dropRow }));
    }
  }
  const bookings = bookingsIn(plan);
  if (bookings.length > 0) take(placeEntries(state, plan.night, bookings));
  return [...net.values()];
}

/** What an apply would do to the ledger's and the tracker's files. `today` is the date that it would stamp. */
export async function preview(
  plan: Plan,
  existing: Existing,
  tracker: TrackerReader,
  today: string,
): Promise<FileChange[]> {
  const parentOf = (id: string) => existing.prds.find((prd) => prd.id === id);
  const releases = plan.changes.flatMap((change): TrackerEdit | [] => {
    const prd = parentOf(change.prd);
    return change.action === "cancel" && prd?.role === "scheduled"
      ? { prd, state: "unscheduled", comment: cancelComment(change) }
      : [];
  });
  const claims = bookingsIn(plan).flatMap(({ id, slot, trigger }): TrackerEdit | [] => {
    const prd = parentOf(id);
    return prd && claimsInTracker(tracker, plan.selection)
      ? { prd, state: "scheduled", comment: scheduledComment(slot, trigger) }
      : [];
  });
  return [...ledgerChanges(plan, existing, today), ...(await tracker.preview([...releases, ...claims]))];
}
