// The end of a night on Actions, and what `notify` is told.
import { announceEnd, nightSummary } from "../../local/announce.ts";
import type { LocalBooking } from "../../local/booking.ts";
import { isOnDemand } from "../../local/rules.ts";
import type { JobHost } from "../../module.ts";
import { type ActionsBooking, bookingsIn, isOver, isPending, storing } from "../booking.ts";
import type { ActionsJob } from "./machine.ts";

/** A booking that is over, in the terms of the local runner, whose words `notify` gets. */
function asLocal({ id, request, entry }: ActionsBooking, { repo }: ActionsJob): LocalBooking {
  const { missed, outcome, questions, doubts, checked, left } = entry;
  return {
    ...{ version: 1, id, request, source: { root: repo.root, remote: request.repoUrl } },
    state: missed ? "missed" : "ended",
    complete: outcome === "success" && checked !== undefined && left.length === 0,
    asks: questions.length > 0,
    doubts,
  };
}

export const announce = (booking: ActionsBooking, summary: string, job: ActionsJob): Promise<void> =>
  announceEnd({ ...asLocal(booking, job), summary }, job.say);

/** Gives a line on the open PRs. It is left out by a job that has no time for it. */
type CheckTogether = JobHost["checkNight"] | undefined;

/** What is done once for each night, by its last job, which has the sandbox, the agents and the user's own steps. */
async function endNight(
  last: ActionsBooking,
  runs: ActionsBooking[],
  job: ActionsJob,
  check: CheckTogether,
): Promise<void> {
  const together = runs.some(({ entry }) => entry.pr) ? await check?.(last.request, job.say) : undefined;
  const ended = runs.map((run) => asLocal(run, job));
  const summary = [nightSummary(last.request.night, ended, together?.failing), together?.line]
    .filter(Boolean)
    .join(" ");
  job.say(summary);
  await announce(last, summary, job);
}

/** Two jobs may end at the same moment, so the ledger's push decides which of them is the last. */
export async function endNightIfOver(
  { request }: ActionsBooking,
  job: ActionsJob,
  check: CheckTogether,
): Promise<void> {
  if (isOnDemand(request)) return;
  let runs: ActionsBooking[] = [];
  await job.ledger.update((state) => {
    const night = bookingsIn(state).filter((each) => each.request.night === request.night && !isOnDemand(each.request));
    const over = night.filter(isOver);
    const last = over.at(-1);
    const isEnd = last !== undefined && !last.endedNight && !night.some(isPending);
    runs = isEnd ? over : [];
    const files = isEnd ? storing({ ...last, endedNight: true }) : [];
    return { subject: `chore(afk): end the night of ${request.night}`, files };
  });
  const last = runs.at(-1);
  if (last) await endNight(last, runs, job, check);
}
