// What afk writes to the ledger. An edit changes only the lines that it is about, and nothing when it is repeated.
import { cutToBytes, oneLine } from "../core/text.ts";
import { iso } from "../core/time.ts";
import type { FileChange } from "../git/checkout-port.ts";
import type { Doubt } from "../model/doubt.ts";
import {
  type Answer,
  type Assignment,
  type Entry,
  type Fingerprints,
  REPORT_BYTES,
  type RunResult,
  workerStarted,
} from "../model/entry.ts";
import type { JointCheck } from "../model/joint-check.ts";
import { bookedText } from "./booking.ts";
import { asExchanges, asFingerprints, assignmentValues, assuranceValues } from "./details.ts";
import { type EntryField, fieldOf, readFields } from "./fields.ts";
import { claimIn, earlierPath, ledgerPath, MANIFEST, outcomeIn, placeOf } from "./format.ts";
import type { LedgerState } from "./ledger.ts";
import { type Booked, withoutRow, withRows } from "./manifest.ts";
import { type Values, withValues } from "./rewrite.ts";
import { asJson, asRefs, asReport, asText } from "./values.ts";

type Texts = Omit<LedgerState, "windowOpens">;

const changed = (path: string, before: string | undefined, after: string): FileChange[] =>
  after === (before ?? "") ? [] : [{ path, before, after }];

const setting = ({ path, text }: Entry, values: Values): FileChange[] => changed(path, text, withValues(text, values));

/** Whether the entry tells of a run that is over, which a new booking must not overwrite. */
const isOver = (entry: Entry): boolean =>
  entry.phase === "ended" || entry.missed !== undefined || (entry.reconciled && workerStarted(entry));

function setAside({ past }: Texts, { night, id, text }: Entry): FileChange[] {
  const numbers = past.map((run) => (run.night === night && run.id === id && placeOf(run.path)?.earlier) || 0);
  const last = numbers.reduce((most, number) => Math.max(most, number), 0);
  return changed(earlierPath(night, id, last + 1), undefined, text);
}

function placeEntry(state: Texts, night: string, booking: Booked): FileChange[] {
  const entry = state.entries.find((other) => other.night === night && other.id === booking.id);
  const over = entry && isOver(entry);
  const text = bookedText(booking, over || entry?.phase === "broken" ? undefined : entry);
  return [...(over ? setAside(state, entry) : []), ...changed(ledgerPath(night, booking.id), entry?.text, text)];
}

/** Books or moves these PRDs: an entry each, and their rows. A run of that night that is over is kept beside it. */
export function placeEntries(state: Texts, night: string, bookings: Booked[]): FileChange[] {
  if (bookings.length === 0) return [];
  const manifest = state.manifests.get(night);
  return [
    ...bookings.flatMap((booking) => placeEntry(state, night, booking)),
    ...changed(ledgerPath(night, MANIFEST), manifest, withRows(manifest ?? "", bookings)),
  ];
}

const fingerprintValues = (fingerprints: Fingerprints | undefined): Values =>
  fingerprints ? { fingerprints: asFingerprints(fingerprints) } : {};

interface Start {
  at: number;
  /** The assignment and the fingerprints replace those that were booked. */
  assignment?: Assignment;
  fingerprints?: Fingerprints;
}

/** Takes the claim. The caller has checked that the entry is still its own. A run that goes on keeps its first start. */
export const startEntry = (entry: Entry, { at, assignment, fingerprints }: Start): FileChange[] =>
  setting(entry, {
    claim: "in-progress",
    ...(assignment ? assignmentValues(assignment) : {}),
    ...fingerprintValues(fingerprints),
    started: iso(entry.startedAt ?? at),
    "run-ts": iso(entry.startedAt ?? at),
  });

const asNumber = (value: number | undefined): string | undefined =>
  value !== undefined && Number.isFinite(value) ? String(Number(value.toFixed(6))) : undefined;

const refsIfAny = (ids: string[]): string | undefined => (ids.length > 0 ? asRefs(ids) : undefined);

export const finishEntry = (entry: Entry, result: RunResult): FileChange[] =>
  setting(entry, {
    claim: result.outcome === "success" ? "done" : "tracking",
    outcome: result.outcome,
    pr: oneLine(result.pr ?? "") || "-",
    "slices-closed": asRefs(result.closed),
    "slices-needs-info": refsIfAny(result.needsInfo),
    "slices-left": refsIfAny(result.left),
    cause: result.cause,
    questions: asExchanges(result.questions),
    checked: result.checked && asText(result.checked),
    // A run that could not judge its branch keeps the doubts that it noted on its way.
    ...assuranceValues({ ...result, doubts: result.doubts ?? entry.doubts }),
    tokens: asNumber(result.tokens),
    dollars: asNumber(result.dollars),
    started: iso(result.startedAt),
    rca: asReport(result.rca),
    "run-ts": iso(result.endedAt),
  });

/** Records why a run did not start. Its row stays, and it still has to be reconciled. */
export const missEntry = (entry: Entry, reason: string): FileChange[] =>
  setting(entry, {
    claim: "tracking",
    missed: asText(cutToBytes(reason, REPORT_BYTES) || "No reason was given."),
    started: undefined,
    "run-ts": "-",
  });

export const noteDoubts = (entry: Entry, doubts: Doubt[]): FileChange[] => setting(entry, { doubts: asJson(doubts) });

export const noteJointCheck = (entry: Entry, check: JointCheck): FileChange[] =>
  setting(entry, { "joint-check": asJson(check) });

/** A second answer for the same slice replaces the first. */
export function answerEntry(entry: Entry, answer: Answer): FileChange[] {
  const bySlice = new Map([...entry.answers, answer].map((each) => [each.slice, each]));
  return setting(entry, { answers: asExchanges([...bySlice.values()]) });
}

interface EntryRelease {
  /** The local date. Without it the entry still holds its PRD. */
  stamp?: string;
  dropRow: boolean;
  haltsInLedger?: boolean;
  /** Those of the slices that halted, in place of the entry's own. */
  fingerprints?: Fingerprints;
  dismissed?: boolean;
  /** What GitHub told of a run whose worker keeps no ledger. It is written only into an entry that has no outcome. */
  result?: Pick<Entry, "outcome" | "pr" | "needsInfo" | "rca">;
}

function resultValues(fields: EntryField[], result: EntryRelease["result"]): Values {
  if (!result?.outcome || outcomeIn(fields)) return {};
  const { outcome, pr, needsInfo, rca } = result;
  return { outcome, pr: oneLine(pr ?? "") || "-", "slices-needs-info": refsIfAny(needsInfo), rca: asReport(rca) };
}

/** A claim that a worker has set stays as it is, and so does an earlier stamp. */
export function releaseEntry(state: Pick<Texts, "manifests">, entry: Entry, options: EntryRelease): FileChange[] {
  const fields = readFields(entry.text);
  const unclaimed = claimIn(fieldOf(fields, "claim")) === "scheduled";
  const text = withValues(entry.text, {
    ...resultValues(fields, options.result),
    ...(unclaimed ? { claim: "tracking" } : {}),
    ...fingerprintValues(options.fingerprints),
    ...(options.haltsInLedger ? { "halts-in-ledger": "yes" } : {}),
    ...(options.dismissed ? { dismissed: "yes" } : {}),
    ...(options.stamp && !entry.reconciled ? { reconciled: options.stamp } : {}),
  });
  const manifest = state.manifests.get(entry.night);
  // An earlier run has no row. One with its id belongs to the booking that followed it.
  const rows = options.dropRow && !entry.earlier ? withoutRow(manifest ?? "", entry.id) : (manifest ?? "");
  return [...changed(entry.path, entry.text, text), ...changed(ledgerPath(entry.night, MANIFEST), manifest, rows)];
}
