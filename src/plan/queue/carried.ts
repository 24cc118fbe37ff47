// The runs that the next night takes up before any new work.
import { HOUR } from "../../core/time.ts";
import { runsIn } from "../../ledger/ledger.ts";
import { type Entry, workerStarted } from "../../model/entry.ts";
import type { Existing } from "../existing.ts";
import { wasCutShort } from "./halts.ts";

/** A cancel drops the row, and what was cancelled is no run. */
const hadItsTurn = (entry: Entry, now: number): boolean =>
  workerStarted(entry) || ((entry.listed || entry.earlier === true) && (entry.slot ?? now) < now);

/** Twice cut short with nothing to show is a person's to look at, and not worth a third night unasked. */
const goesNowhere = (runs: Entry[]): boolean =>
  runs.length > 1 && runs.slice(-2).every((run) => wasCutShort(run) && run.closed.length === 0);

/**
 * The PRDs whose run in the user's last night was missed or cut short, and those whose halt has been answered, in the
 * order in which they ran. Several nights that were booked together count as one.
 */
export function carriedOver(existing: Existing, now: number): string[] {
  const runs = runsIn(existing).filter((entry) => hadItsTurn(entry, now));
  const last = runs.findLast(({ mine, assignment }) => mine && !assignment?.onDemand);
  const isRecent = ({ night, bookedAt = 0 }: Entry) =>
    night >= (last?.night ?? "") || Math.abs(bookedAt - (last?.bookedAt ?? Infinity)) < HOUR;
  const latest = new Map(runs.map((run) => [run.id, run]));
  return runs
    .filter((run) => {
      if (latest.get(run.id) !== run || run.dismissed) return false;
      const started = runs.filter((other) => other.id === run.id && workerStarted(other));
      const isAnswered = (started.at(-1)?.answers.length ?? 0) > 0;
      const isUnfinished = !workerStarted(run) || (wasCutShort(run) && !goesNowhere(started));
      return isAnswered || (run.mine && isRecent(run) && isUnfinished);
    })
    .map(({ id }) => id);
}
