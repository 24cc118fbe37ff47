// The bookings of all of this machine's repos, one file each. They hold what was approved, and no secret.

import { readFileSync, statSync } from "node:fs";
import pLimit from "p-limit";
import { AfkError, diagnosticsOf } from "../../core/diagnostics.ts";
import { isMissing, namesIn, saveFile, writeIn } from "../../core/folders.ts";
import { at, parseJson, textAt } from "../../core/json.ts";
import { lockIn, pidOf } from "../../core/lock.ts";
import { isLocalRequest } from "../../generated/local.js";
import type { Diagnostic } from "../../generated/schemas.ts";
import { type LocalBooking, STATES } from "./booking.ts";
import { stateFolder } from "./folders.ts";

/** Ids also come from the ledger, where anybody who can push may write a path. */
const ID = /^local_[0-9a-z]{1,64}$/;
const LOCK_ATTEMPTS = 400;

export const bookingFile = (id: string): string => stateFolder("bookings", `${id}.json`);

const isBooking = (value: unknown, id: string): value is LocalBooking =>
  at(value, "version") === 1 &&
  at(value, "id") === id &&
  STATES.some((state) => state === at(value, "state")) &&
  textAt(value, "source", "root") !== undefined &&
  isLocalRequest(at(value, "request"));

/** Undefined where this machine has no such booking. It throws where the file is damaged. */
export function readBooking(id: string): LocalBooking | undefined {
  if (!ID.test(id)) return undefined;
  const summary = `The booking in ${bookingFile(id)} cannot be read`;
  let stored: unknown;
  try {
    stored = parseJson(readFileSync(bookingFile(id), "utf8"));
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
  if (isBooking(stored, id)) return stored;
  if (Number(at(stored, "version")) > 1) {
    throw new AfkError({ summary, detail: "A newer afk wrote it.", fix: "Upgrade afk." });
  }
  throw new AfkError({
    summary,
    detail: "The file is damaged, so the booking will not run.",
    fix: "Delete the file. `afk apply` in its repo then books the PRD again.",
  });
}

export function readBookings(): { bookings: LocalBooking[]; damaged: Diagnostic[] } {
  const damaged: Diagnostic[] = [];
  const bookings = namesIn(stateFolder("bookings")).flatMap((name) => {
    try {
      return (name.endsWith(".json") && readBooking(name.slice(0, -".json".length))) || [];
    } catch (error) {
      damaged.push(...diagnosticsOf(error));
      return [];
    }
  });
  return { bookings, damaged };
}

/** `readBookings` for a process that asks every second. Each write renames a file, which changes the folder's time. */
export function watchBookings(): typeof readBookings {
  let last: { changed: number | undefined; isSettled: boolean; read: ReturnType<typeof readBookings> } | undefined;
  return () => {
    const changed = statSync(stateFolder("bookings"), { throwIfNoEntry: false })?.mtimeMs;
    const isSame = last !== undefined && last.changed === changed;
    // Two writes can share one time, so each change is read twice.
    if (!last?.isSettled || !isSame) last = { changed, isSettled: isSame, read: readBookings() };
    return last.read;
  };
}

export function saveBooking(booking: LocalBooking): LocalBooking {
  const text = `${JSON.stringify(booking, null, 2)}\n`;
  writeIn(stateFolder("bookings"), () => saveFile(bookingFile(booking.id), text, 0o600));
  return booking;
}

/** The lock keeps other processes out, and this keeps this process's own changes apart. */
const inOrder = pLimit(1);

/**
 * Changes a booking while no other booking can change, which is what decides a race between a cancel and a start, or
 * between two starts. `change` gives the fields to set, or nothing. Returns the booking as it is afterwards.
 */
export function changeBooking(
  id: string,
  change: (booking: LocalBooking) => Partial<LocalBooking> | undefined,
): Promise<LocalBooking | undefined> {
  return inOrder(async () => {
    const lock = lockIn(stateFolder("locks", "bookings"));
    if (!(await lock.take(LOCK_ATTEMPTS))) {
      throw new AfkError({
        summary: "Another afk is changing this machine's bookings",
        detail: `Process ${lock.others().map(pidOf).join(", ")} holds the lock.`,
        fix: "Wait for it to end, or stop it. The lock then clears itself.",
      });
    }
    try {
      const booking = readBooking(id);
      const fields = booking && change(booking);
      return booking && fields ? saveBooking({ ...booking, ...fields }) : booking;
    } finally {
      lock.release();
    }
  });
}
