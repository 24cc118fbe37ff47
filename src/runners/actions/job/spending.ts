// Keeps what a run has spent on the ledger, since a job's own files go with its machine.
import { isDeepStrictEqual } from "node:util";
import { MINUTE } from "../../../core/time.ts";
import { readProgress } from "../../../run/progress.ts";
import { type ActionsBooking, bookingIn, isPending, storing } from "../booking.ts";
import type { ActionsJob } from "./machine.ts";

/** A job that dies loses no more than this of its spending. */
const NOTED_EVERY = 5 * MINUTE;
const GLANCE_MS = 500;

/** Goes on until the function that it returns is called, which notes it a last time. */
export function noteSpending({ id, request, spent: noted = {} }: ActionsBooking, folder: string, job: ActionsJob) {
  async function note(): Promise<void> {
    const spent = readProgress(folder)?.usage ?? noted;
    if (isDeepStrictEqual(spent, noted)) return;
    await job.ledger.update((state) => {
      const booking = bookingIn(state, id);
      const files = booking && isPending(booking) ? storing({ ...booking, spent }) : [];
      return { subject: `chore(afk): note what ${request.prd} has spent`, files };
    });
    noted = spent;
  }

  let [triedAt, writing] = [job.clock.now(), Promise.resolve()];
  const timer = setInterval(() => {
    if (job.clock.now() - triedAt < NOTED_EVERY) return;
    triedAt = job.clock.now();
    // One that fails is made up for by the next.
    writing = writing.then(note).catch(() => {});
  }, GLANCE_MS);
  return function stop(): Promise<void> {
    clearInterval(timer);
    return writing.then(note).catch(() => {});
  };
}
