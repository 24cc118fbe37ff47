// Keeps what a run has spent on the ledger, since a job's own files go with its machine.
import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { readProgress } from "../../../run/progress.ts";
import { type ActionsBooking, editBooking, isPending } from "../booking.ts";
import type { ActionsJob } from "./machine.ts";

/** Gives the function that notes it. That never throws, since the next note makes up for one that fails. */
export function spendingNoter({ id, spent: noted = {} }: ActionsBooking, folder: string, { ledger }: ActionsJob) {
  async function note(): Promise<void> {
    const spent = readProgress(folder)?.usage ?? noted;
    if (isDeepStrictEqual(spent, noted)) return;
    await editBooking(ledger, id, "note the spending of", (booking) =>
      booking && isPending(booking) ? { ...booking, spent } : undefined,
    );
    noted = spent;
  }
  const inOrder = pLimit(1);
  return () => inOrder(note).catch(() => {});
}
