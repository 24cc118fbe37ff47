// What every command that writes hands to the executor.
import type { Cancel, Change, Create, Revision } from "../generated/schemas.ts";
import type { Answer, Entry } from "../model/entry.ts";
import type { Trigger } from "../runners/runner.ts";
import type { TrackerEdit } from "../trackers/tracker.ts";
import type { Replay } from "./replay.ts";

/** What goes into the ledger entry of one of afk's own workers. */
export type Briefing = Pick<Entry, "assignment" | "fingerprints">;

export interface Book extends Create, Briefing {
  /** Set where `reuses` is a routine that was made elsewhere. It is undefined where the service could not be asked. */
  imported?: { routine: Trigger | undefined };
}

export type Revise = Revision & Briefing;

export interface Cancellation extends Cancel {
  /** Set where the PRD's entry and claim are not this cancel's to release, so that it only switches triggers off. */
  keepsClaim?: boolean;
}

interface OfPrd {
  prd: string;
  title: string;
}

/** Frees a PRD whatever its state. */
export interface Release extends OfPrd {
  action: "release";
  entries: Entry[];
  /** Those that may be armed or under way. */
  triggers: string[];
}

export interface Reconcile extends OfPrd {
  action: "reconcile";
  replay: Replay;
}

export interface Respond extends OfPrd {
  action: "answer";
  entry: Entry;
  answer: Answer;
  edits: TrackerEdit[];
}

export type AnyChange = Book | Revise | Cancellation | Release | Reconcile | Respond;

export interface Changeset {
  /** In the order in which they are shown. The executor makes room first, and then books by priority. */
  changes: AnyChange[];
  notes: string[];
  /** The zone of the dates that are stamped and the times that are shown. */
  timezone: string;
  clearConnectors?: boolean;
  /** Given by a plan of whole nights: when each night's window opens, and every slot that will be taken. */
  nights?: { opens: Map<string, number>; slots: { prd: string; slot: string }[] };
}

export const isBooking = (change: AnyChange): change is Book | Revise =>
  change.action === "create" || change.action === "move" || change.action === "repair";

/** The change as a plan document shows it. */
export function documented(change: Book | Revise | Cancel): Change {
  if (change.action === "cancel") return change;
  const { assignment: _assignment, fingerprints: _fingerprints, ...shown } = change;
  return shown;
}
