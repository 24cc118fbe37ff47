// A run's entry in the ledger, and its claim on a tracker that shows claims to everyone.
import type { FileChange } from "../git/checkout-port.ts";
import { finishEntry, missEntry, startEntry } from "../ledger/edits.ts";
import { type LedgerState, runsIn } from "../ledger/ledger.ts";
import type { Assignment, Entry, RunResult } from "../model/entry.ts";
import type { NotStartable } from "../model/job.ts";
import { type Tries, triesAt } from "../model/tries.ts";
import { fingerprintOf } from "../model/wording.ts";
import type { TrackerEdit } from "../trackers/tracker.ts";
import type { Context } from "./context.ts";
import { stopOf } from "./halt.ts";
import type { RunProgress } from "./progress.ts";
import { triesMade } from "./rounds.ts";

/** Enough to find a run's entry, also before it has any progress. */
type Claimant = Pick<Context, "request" | "ports">;

export const entryIn = (state: LedgerState, { request, ports }: Claimant): Entry | undefined =>
  runsIn(state).findLast(({ night, trigger }) => night === request.night && trigger === ports.trigger);

export const isHeld = (entry: Entry | undefined): entry is Entry =>
  entry !== undefined && !entry.reconciled && (entry.phase === "scheduled" || entry.phase === "working");

/** False where the ledger, as it is at the push, has no such entry or `edit` declines it. */
export async function editEntry(claimant: Claimant, verb: string, edit: (entry: Entry) => FileChange[] | undefined) {
  const { prd, night } = claimant.request;
  let files: FileChange[] | undefined;
  await claimant.ports.ledger.update((state) => {
    const entry = entryIn(state, claimant);
    files = entry && edit(entry);
    return { subject: `chore(afk): ${verb} ${prd} in the night of ${night}`, files: files ?? [] };
  });
  return files !== undefined;
}

/** What the run is given now, which may differ from what it was booked for. */
const assignmentOf = ({ work, branch }: RunProgress, entry: Entry, tries: Tries): Assignment => ({
  branch: branch ?? work.branch,
  todo: work.todo,
  after: work.after?.prd,
  ...tries,
  onDemand: entry.assignment?.onDemand,
});

/** False where the booking is no longer this trigger's. */
export function takeClaim(context: Context): Promise<boolean> {
  const { progress } = context;
  const open = progress.work.prd.slices.filter((slice) => slice.open);
  const fingerprints = Object.fromEntries(open.map((slice) => [slice.id, fingerprintOf(slice)]));
  const given = triesAt(progress.work.failedChecks, progress.work.reviews);
  const start = (entry: Entry) =>
    startEntry(entry, { at: progress.startedAt, assignment: assignmentOf(progress, entry, given), fingerprints });
  return context.retry(() => editEntry(context, "start", (entry) => (isHeld(entry) ? start(entry) : undefined)));
}

/** Also for an entry that was released meanwhile, since its branch and PR are there all the same. */
export async function recordResult(context: Context, result: RunResult): Promise<void> {
  const { progress } = context;
  const finish = (entry: Entry): FileChange[] => {
    if (entry.phase === "ended") return [];
    const [started] = startEntry(entry, {
      at: progress.startedAt,
      assignment: assignmentOf(progress, entry, triesMade(progress)),
    });
    const finished = finishEntry({ ...entry, text: started?.after ?? entry.text }, result);
    return finished.map((change) => ({ ...change, before: entry.text }));
  };
  await context.retry(() => editEntry(context, "finish", finish));
}

/** Returns the reason, or undefined where the booking is no longer this trigger's. */
export async function recordMiss(claimant: Claimant, error: NotStartable): Promise<string | undefined> {
  const { reason } = stopOf(error);
  const isOurs = await editEntry(claimant, "miss", (entry) => (isHeld(entry) ? missEntry(entry, reason) : undefined));
  return isOurs ? reason : undefined;
}

/** The ledger is what counts, so the run goes on where this fails, and `afk reconcile` puts the issue right. */
export async function showOnIssue({ ports, progress, log }: Context, edit: Omit<TrackerEdit, "prd">): Promise<void> {
  await ports.tracker
    .showRun?.({ prd: progress.work.prd, ...edit })
    .catch((error) => log.step(`its issue could not be changed: ${stopOf(error).reason}`));
}
