// A booking as this machine holds it, and what follows from its fields.

import type { ProcessName } from "../../core/lock.ts";
import { MINUTE } from "../../core/time.ts";
import type { LocalRequest } from "../../generated/schemas.ts";
import type { Doubt } from "../../model/doubt.ts";
import type { EndedRun, Pause } from "../../run/ports.ts";

/**
 * - `off`: made, or cancelled.
 * - `armed`: it waits for its turn.
 * - `started`: its run is under way, or was interrupted.
 * - `overdue`: it will not start, and the ledger is still to be told.
 * - `missed` and `ended`: the ledger knows.
 */
export const STATES = ["off", "armed", "started", "overdue", "missed", "ended"] as const;

/** The clone that it was booked from, and what it takes to make another. */
export interface BookedFrom {
  root: string;
  /** origin's URL, with no credentials in it. */
  remote: string;
  author?: { name: string; email: string };
}

export interface LocalBooking {
  version: 1;
  id: string;
  state: (typeof STATES)[number];
  request: LocalRequest;
  source: BookedFrom;
  /** The process that runs it, or the `afk run` that is about to. */
  holder?: ProcessName;
  startedAt?: number;
  pause?: Pause;
  /** Set by `afk release`, and heeded by the holder. */
  stop?: boolean;
  /** Why the last try to start it or to record it failed. */
  trouble?: string;
  /** Why it was missed, or how it ended, in one line. */
  summary?: string;
  explanation?: EndedRun["explanation"];
  complete?: boolean;
  /** It ended with a question. */
  asks?: boolean;
  /** The doubts with which it left its PR. */
  doubts?: Doubt[];
  /** A folder with work that could not be pushed. */
  kept?: string;
  /** Set once `notify` has had the summary of its night. */
  summedUp?: boolean;
}

/** With less of the window left, a run would end before it had finished anything. */
const SHORTEST_RUN = 10 * MINUTE;

export const slotOf = ({ request }: Pick<LocalBooking, "request">): number => Date.parse(request.slot);

export const latestStart = ({ request: { closes } }: Pick<LocalBooking, "request">): number =>
  closes === undefined ? Number.POSITIVE_INFINITY : Date.parse(closes) - SHORTEST_RUN;

/** Whether some process has still to do something for it. */
export const isPending = ({ state }: LocalBooking): boolean =>
  state === "armed" || state === "started" || state === "overdue";

export const isOver = ({ state }: LocalBooking): boolean => state === "missed" || state === "ended";
