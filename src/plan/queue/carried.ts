// The runs that the next night takes up before any new work, and those that it should not take up again.
import { HOUR } from "../../core/time.ts";
import { runsIn } from "../../ledger/ledger.ts";
import { type Entry, workerStarted } from "../../model/entry.ts";
import type { Existing } from "../existing.ts";
import { haltsOf, haltsOnAll, succeeded, wasCutShort } from "./halts.ts";
import { buildsSlices } from "./stacks.ts";
import { type Trail, trailsIn } from "./trail.ts";

/** A cancelled booking had no turn. It is known by its row, which a cancel drops from the manifest. */
const hadItsTurn = (entry: Entry, now: number): boolean =>
  workerStarted(entry) || ((entry.listed || entry.earlier === true) && (entry.slot ?? now) < now);

/**
 * Whether the run left nothing that would make the next one end another way. A slice that halts is held back, and the
 * tries at a check or a conflict are counted, so neither is meant here.
 */
function wasFruitless(run: Entry): boolean {
  const { assignment, closed, answers, dismissed, outcome, pr } = run;
  if (!assignment || closed.length > 0 || answers.length > 0 || dismissed) return false;
  if (succeeded(run)) return buildsSlices(assignment.todo) && !pr?.includes("/pull/");
  return wasCutShort(run) || outcome === "halt-3a" || (haltsOnAll(run) && buildsSlices(assignment.todo));
}

const twice = (runs: Entry[], ended: (run: Entry) => boolean): boolean =>
  runs.length > 1 && runs.slice(-2).every(ended);

/** Any PRD would have ended like this, and once the cause is gone none will. */
const isNotItsFault = ({ cause, assignment }: Entry): boolean =>
  cause === "signed-out" || cause === "stopped" || (cause === "red-at-start" && assignment?.todo.length === 0);

/** Whether the PRD's last two runs came to nothing, so that only a person should give it a third. */
export const isStalled = ({ runs }: Trail): boolean => twice(runs, (run) => wasFruitless(run) && !isNotItsFault(run));

/**
 * The PRDs whose run in the user's last night was missed or cut short, and those whose halt has been answered, in the
 * order in which they ran. Several nights that were booked together count as one.
 */
export function carriedOver(existing: Existing, now: number): string[] {
  const runs = runsIn(existing).filter((entry) => hadItsTurn(entry, now));
  const trailOf = trailsIn(existing);
  const parents = new Map(existing.prds.map((prd) => [prd.id, prd]));
  const last = runs.findLast(({ mine, assignment }) => mine && !assignment?.onDemand);
  const isRecent = ({ night, bookedAt = 0 }: Entry) =>
    night >= (last?.night ?? "") || Math.abs(bookedAt - (last?.bookedAt ?? Infinity)) < HOUR;

  function isAnswered(id: string): boolean {
    const parent = parents.get(id);
    return parent !== undefined && haltsOf(parent, trailOf(id).runs).some(({ answer }) => answer);
  }

  function isUnfinished(run: Entry): boolean {
    const isRebuild = !workerStarted(run) && (run.assignment?.todo.length ?? 0) === 0;
    // A dead worker's PRD is released to free it, and not to give it up.
    const isGivenUp = run.dismissed && run.phase !== "working";
    if (isGivenUp || (trailOf(run.id).turnedDown && !isRebuild)) return false;
    return run.mine && isRecent(run) && (!workerStarted(run) || wasCutShort(run));
  }

  const latest = new Map(runs.map((run) => [run.id, run]));
  return runs
    .filter((run) => latest.get(run.id) === run && (isAnswered(run.id) || isUnfinished(run)))
    .map(({ id }) => id)
    .filter((id) => !twice(trailOf(id).runs, wasFruitless));
}
