// `--diff`: the executor runs against a copy of the ledger and a tracker that only notes its edits.
import type { RunnerName } from "../generated/schemas.ts";
import type { FileChange } from "../git/checkout-port.ts";
import { ledgerPath, MANIFEST, parseLedger } from "../ledger/format.ts";
import { type LedgerState, runsIn } from "../ledger/ledger.ts";
import { isClaim } from "../model/prd.ts";
import { RUNNERS } from "../runners/index.ts";
import type { Surveyed } from "../survey/planning.ts";
import type { Tracker, TrackerEdit } from "../trackers/tracker.ts";
import { execute } from "./execute.ts";
import type { Effects } from "./steps.ts";

const ignore = () => {};
const skip = async () => undefined;

/** `changes` gets each file's first and last text. */
function ledgerCopy(state: LedgerState, changes: Map<string, FileChange>): Effects["ledger"] {
  const files = new Map([
    ...runsIn(state).map(({ path, text }) => [path, text] as const),
    ...[...state.manifests].map(([night, text]) => [ledgerPath(night, MANIFEST), text] as const),
  ]);
  const read = async () => state;
  return {
    read,
    refresh: read,
    async update(build) {
      for (const change of build(state).files) {
        changes.set(change.path, { ...(changes.get(change.path) ?? change), after: change.after });
        files.set(change.path, change.after);
      }
      state = { ...state, ...parseLedger(files) };
    },
  };
}

/** A draft is left out, since a commit follows it that takes it in. */
const trackerCopy = (tracker: Tracker, edits: TrackerEdit[]): Tracker => ({
  ...tracker,
  prepare: skip,
  draft: skip,
  commit: async (more) => void edits.push(...more),
  async claimOf(prd) {
    const { state } = edits.findLast((edit) => edit.prd.id === prd.id && edit.state && !edit.slice) ?? {};
    return state ? (isClaim(state) ? state : undefined) : tracker.claimOf(prd);
  },
});

/** It has no `arm`, so the executor stops where the last edit is made. */
const runnerCopy = async (name: RunnerName) => ({
  create: async () => ({ id: `${RUNNERS[name].rules.idPrefix}KNOWN_AFTER_APPLY`, enabled: false }),
  get: skip,
  disarm: skip,
});

/** What the changes would do to the files of the ledger and the tracker. Of `real`, it uses only what reads. */
export async function dryRun(
  { changeset, existing }: Surveyed,
  real: Pick<Effects, "ledger" | "tracker" | "journal" | "clock">,
): Promise<FileChange[]> {
  const [state, tracker] = await Promise.all([real.ledger.read(), real.tracker()]);
  const ledgerChanges = new Map<string, FileChange>();
  const trackerEdits: TrackerEdit[] = [];
  await execute(changeset, existing, {
    ledger: ledgerCopy(state, ledgerChanges),
    tracker: async () => trackerCopy(tracker, trackerEdits),
    runner: runnerCopy,
    journal: { ...real.journal, begin: ignore, end: ignore, remember: ignore },
    clock: real.clock,
    terminal: { progress: ignore },
  });
  return [...ledgerChanges.values(), ...(await tracker.preview(trackerEdits))];
}
