// The end of a night on Actions.
import { announce, type NightRun, nightSummary } from "../../local/announce.ts";
import { isOnDemand } from "../../local/rules.ts";
import { type ActionsBooking, bookingsIn, isOver, isPending, storing } from "../booking.ts";
import type { ActionsJob } from "./machine.ts";

function asNightRun({ request, entry }: ActionsBooking): NightRun {
  const { missed, outcome, questions, doubts, checked, left } = entry;
  const complete = outcome === "success" && checked !== undefined && left.length === 0;
  return { request, state: missed ? "missed" : "ended", complete, asks: questions.length > 0, doubts };
}

/**
 * The night's last job checks its PRs together, if it `hasTime`, and sums the night up for `notify`. Two jobs may end
 * at the same moment, so the ledger's push decides which of them is the last.
 */
export async function endNightIfOver({ request }: ActionsBooking, job: ActionsJob, hasTime: boolean): Promise<void> {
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
  if (!last) return;
  const checks = hasTime && runs.some(({ entry }) => entry.pr);
  const together = checks ? await job.checkNight(last.request, job.say) : undefined;
  const summary = nightSummary(request.night, runs.map(asNightRun), together);
  job.say(summary);
  await announce(last.request, summary, job.repo.root, job.say);
}
