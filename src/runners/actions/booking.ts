// A booking on Actions. It is the `booking:` line of its ledger entry, so every clone and every job sees the same one.
import { at, listAt } from "../../core/json.ts";
import { isLocalRequest } from "../../generated/local.js";
import type { LocalRequest } from "../../generated/schemas.ts";
import type { FileChange } from "../../git/checkout-port.ts";
import { fieldOf, readFields } from "../../ledger/fields.ts";
import { type Ledger, type LedgerState, runsIn } from "../../ledger/ledger.ts";
import { withValues } from "../../ledger/rewrite.ts";
import { asJson, jsonIn } from "../../ledger/values.ts";
import type { Entry } from "../../model/entry.ts";
import type { AgentUsage } from "../../run/agents/agent.ts";
import { isHeld } from "../../run/claim.ts";
import type { BookedFrom } from "../local/booking.ts";
import { jobUrl } from "./rules.ts";

export interface JobClaim {
  /** The id of its workflow run. */
  run: number;
  at: number;
  /** Set by a job that ended because the agent's usage limit holds until then. */
  pausedUntil?: number;
}

export interface StoredBooking {
  id: string;
  /** A tick may start it. The tick that does so disarms it. */
  armed: boolean;
  /** The workflow runs that have claimed it, oldest first. Only the last may work on it. */
  jobs: JobClaim[];
  /** What its jobs have used so far, so that the next one gets only the rest of the budget. */
  spent?: AgentUsage;
  /** Set by `afk release`, so that no tick goes on with it. */
  stop?: boolean;
  /** Set on a night's last booking by the job that ends the night. */
  endedNight?: boolean;
  /** Who booked it. A job has no git identity, so its commits carry this one. */
  author?: BookedFrom["author"];
  request: LocalRequest;
}

export interface ActionsBooking extends StoredBooking {
  entry: Entry;
}

/** An entry that was booked again may still have the line of its earlier trigger, which does not count. */
const isStored = (value: unknown, { trigger, id }: Entry): value is StoredBooking =>
  at(value, "id") === trigger &&
  typeof at(value, "armed") === "boolean" &&
  Array.isArray(at(value, "jobs")) &&
  listAt(value, "jobs").every((job) => Number.isInteger(at(job, "run")) && Number.isFinite(at(job, "at"))) &&
  Object.values(at(value, "spent") ?? {}).every(Number.isFinite) &&
  isLocalRequest(at(value, "request")) &&
  at(value, "request", "prd") === id;

/** In slot order. An entry whose line is missing or damaged has none, so `plan` shows its trigger as gone. */
export function bookingsIn(state: Pick<LedgerState, "entries" | "past">): ActionsBooking[] {
  return runsIn(state).flatMap((entry) => {
    const stored = entry.runner && jsonIn(fieldOf(readFields(entry.text), "booking"));
    return isStored(stored, entry) ? { ...stored, entry } : [];
  });
}

export const bookingIn = (state: LedgerState, id: string): ActionsBooking | undefined =>
  bookingsIn(state).findLast((booking) => booking.id === id);

/** No change where the entry already says so. */
export function storing({ entry, ...stored }: ActionsBooking): FileChange[] {
  const last = stored.jobs.at(-1);
  const job = last && jobUrl(stored.request.repoUrl, last.run);
  const after = withValues(entry.text, { job, booking: asJson(stored) });
  return after === entry.text ? [] : [{ path: entry.path, before: entry.text, after }];
}

/** Returns the booking as it is afterwards. `verb` is for the commit's subject, and `edit` declines with undefined. */
export async function editBooking(
  ledger: Ledger,
  id: string,
  verb: string,
  edit: (booking: ActionsBooking | undefined, state: LedgerState) => ActionsBooking | undefined,
): Promise<ActionsBooking | undefined> {
  let after: ActionsBooking | undefined;
  await ledger.update((state) => {
    const before = bookingIn(state, id);
    const edited = edit(before, state);
    after = edited ?? before;
    return { subject: `chore(afk): ${verb} ${after?.entry.id}`, files: edited ? storing(edited) : [] };
  });
  return after;
}

/** Whether a tick or a job has still to do something for it. */
export const isPending = ({ entry, armed, jobs }: ActionsBooking): boolean =>
  isHeld(entry) && (armed || jobs.length > 0);

export const isOver = ({ entry }: ActionsBooking): boolean => entry.phase === "ended" || entry.missed !== undefined;
