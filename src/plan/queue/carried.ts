// The runs that the next night takes up before any new work, and those that it should not take up again.
import { HOUR } from "../../core/time.ts";
import { haltsOf, haltsOnAll, wasCutShort } from "../../history/halts.ts";
import { historiesIn, type PrdHistory } from "../../history/prd.ts";
import { succeeded } from "../../history/state.ts";
import { runsIn } from "../../ledger/ledger.ts";
import { type Entry, workerStarted } from "../../model/entry.ts";
import type { Existing } from "../existing.ts";
import { buildsSlices } from "./stacks.ts";

/** Whether it started or its slot passed. A cancelled booking, whose row is gone from the manifest, does not count. */
const hadItsTurn = (entry: Entry, now: number): boolean =>
  workerStarted(entry) || ((entry.listed || entry.earlier === true) && (entry.slot ?? now) < now);

/**
 * Whether the run changed nothing, so that the next would likely end the same way. A failed slice, check or conflict
 * does not count here: the slice waits for a person, and the other two have their own limit of tries.
 */
function wasFruitless(run: Entry): boolean {
  const { assignment, closed, answers, dismissed, outcome, pr } = run;
  if (!assignment || closed.length > 0 || answers.length > 0 || dismissed) return false;
  if (succeeded(run)) return buildsSlices(assignment.todo) && !pr?.includes("/pull/");
  return wasCutShort(run) || outcome === "halt-3a" || (haltsOnAll(run) && buildsSlices(assignment.todo));
}

const twice = (runs: Entry[], ended: (run: Entry) => boolean): boolean =>
  runs.length > 1 && runs.slice(-2).every(ended);

/** A lost login, a stop by hand or a red base is not this PRD's fault, so it does not count as a failed run. */
const isNotItsFault = ({ cause, assignment }: Entry): boolean =>
  cause === "signed-out" || cause === "stopped" || (cause === "red-at-start" && assignment?.todo.length === 0);

/** Whether the PRD's last two runs came to nothing, so that only a person should give it a third. */
export const isStalled = ({ runs }: PrdHistory): boolean =>
  twice(runs, (run) => wasFruitless(run) && !isNotItsFault(run));

/**
 * The PRDs whose run in the user's last night was missed or cut short, and those whose halt has been answered, in the
 * order in which they ran. Several nights that were booked together count as one.
 */
export function carriedOver(existing: Existing, now: number): string[] {
  const runs = runsIn(existing).filter((entry) => hadItsTurn(entry, now));
  const historyOf = historiesIn(existing);
  const parents = new Map(existing.prds.map((prd) => [prd.id, prd]));
  const last = runs.findLast(({ mine, assignment }) => mine && !assignment?.onDemand);
  const isRecent = ({ night, bookedAt = 0 }: Entry) =>
    night >= (last?.night ?? "") || Math.abs(bookedAt - (last?.bookedAt ?? Infinity)) < HOUR;

  function isAnswered(id: string): boolean {
    const parent = parents.get(id);
    return parent !== undefined && haltsOf(parent, historyOf(id).runs).some(({ answer }) => answer);
  }

  function isUnfinished(run: Entry): boolean {
    const isRebuild = !workerStarted(run) && (run.assignment?.todo.length ?? 0) === 0;
    // `afk release` on a dead worker only frees the claim. On any other run it means that the person gives it up.
    const isGivenUp = run.dismissed && run.phase !== "working";
    if (isGivenUp || (historyOf(run.id).turnedDown && !isRebuild)) return false;
    return run.mine && isRecent(run) && (!workerStarted(run) || wasCutShort(run));
  }

  const latest = new Map(runs.map((run) => [run.id, run]));
  return runs
    .filter((run) => latest.get(run.id) === run && (isAnswered(run.id) || isUnfinished(run)))
    .map(({ id }) => id)
    .filter((id) => !twice(historyOf(id).runs, wasFruitless));
}
