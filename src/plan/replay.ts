import { oneLine, sentence, shellWord } from "../core/text.ts";
import { wasEdited } from "../history/halts.ts";
import { askerOf } from "../history/replies.ts";
import { slicesNamed } from "../history/runs.ts";
import { isEmptySuccess, type RunState, runState } from "../history/state.ts";
import type { Entry } from "../model/entry.ts";
import type { Prd, Slice } from "../model/prd.ts";
import { fingerprintOf } from "../model/wording.ts";
import { endNotice, questionNotice, stateNotice, unfinishedNotice } from "../run/notices.ts";
import type { TrackerEdit } from "../trackers/tracker.ts";
import { seenIn } from "./bookings.ts";
import type { AnyChange, Changeset, Reconcile } from "./changeset.ts";
import type { Existing } from "./existing.ts";
import type { PlanContext } from "./job.ts";
import { backlogOf } from "./queue/work.ts";

/** What reconcile does for one run. */
export interface Replay {
  entry: Entry;
  state: Exclude<RunState, "waiting" | "running">;
  /** Its trigger, where that may still be armed. */
  disarm?: string;
  /** Undefined where the parent is archived, or its claim is now another booking's. */
  claimed?: Prd;
  edits: TrackerEdit[];
  /** Set where a halt is left out of the tracker: the slices that it is about, as they read now. */
  haltsInLedger?: Record<string, string>;
  notes: string[];
}

/** Each comment names its night. A comment is never posted twice, so two runs' comments must differ. */
function editsFor(entry: Entry, state: Replay["state"], prd: Prd, ownsClaim: boolean): TrackerEdit[] {
  // A PRD that has been closed only loses its claim, and gets no comment.
  if (prd.role === "closed") return [{ prd, state: "released" }];
  const run = `The run of ${entry.night}`;
  const parent = (to: TrackerEdit["state"], comment: string, quote?: string): TrackerEdit => ({
    prd,
    state: ownsClaim ? to : undefined,
    comment,
    quote,
  });
  if (state === "missed")
    return [parent("unscheduled", `${run} ${entry.listed ? "left no result" : "was cancelled"}.`)];
  if (state === "done") return [parent("released", `${run} is done${entry.pr ? `: ${oneLine(entry.pr)}` : "."}`)];

  const halted = isEmptySuccess(entry)
    ? `${run} left no result`
    : `${run} halted (${oneLine(entry.outcome ?? "its worker died")})`;
  const rca = entry.rcaPosted ? undefined : entry.rca;
  if (state === "stuck") return [parent("in-progress", `${halted}, and its branch needs a person.`, rca)];
  const slices = slicesNamed(prd, entry.needsInfo).filter((slice) => slice.open && !wasEdited(slice, entry));
  if (slices.length === 0) return [parent("released", `${halted}.`, rca)];
  const comment = entry.rcaPosted ? undefined : `${halted} on this slice.`;
  return [
    ...slices.map((slice): TrackerEdit => ({ prd, slice, state: "needs-info", comment, quote: rca })),
    parent("released", `${halted}. Slices that need information: ${slices.map(({ id }) => id).join(", ")}.`),
  ];
}

/** For a run of afk's own workers on a service. A run that asks changes no slice's label, since a reply is all it needs. */
function noticesFor(entry: Entry, state: Replay["state"], prd: Prd, ownsClaim: boolean): TrackerEdit[] {
  if (prd.role === "closed") return [{ prd, state: "released" }];
  const isLive = (slice: Slice) => slice.open && !wasEdited(slice, entry);
  const questions = entry.questions.flatMap((asked): TrackerEdit[] => {
    const [slice] = slicesNamed(prd, asked.slice === undefined ? [] : [asked.slice]);
    return slice && !isLive(slice) ? [] : [{ prd, slice, notice: questionNotice(askerOf(entry), asked) }];
  });
  const failed = state === "halted" && entry.questions.length === 0 ? slicesNamed(prd, entry.needsInfo) : [];
  const halts = failed
    .filter(isLive)
    .map((slice): TrackerEdit => ({ prd, slice, state: "needs-info", notice: unfinishedNotice(prd, entry) }));
  const parent: TrackerEdit =
    state === "missed"
      ? { prd, state: "unscheduled", notice: stateNotice("afk's run did not take place.") }
      : { prd, state: state === "stuck" ? "in-progress" : "released", notice: endNotice(prd, entry) };
  return [...questions, ...halts, ...(ownsClaim ? [parent] : [])];
}

/** Whether the parent's claim belongs to a booking other than this one. */
function hasSuccessor(entry: Entry, { mark }: Prd, entries: Entry[], now: number): boolean {
  const isLive = (other: Entry) => {
    const state = runState(other, now);
    return state === "missed" ? !other.mine : state !== "done" && state !== "halted";
  };
  const siblings = entries.filter((other) => other.id === entry.id);
  // A booking made without the ledger shows only as a comment.
  if (mark && mark.slot > (entry.slot ?? now) && !siblings.some(({ trigger }) => trigger === mark.trigger)) return true;
  return siblings.some((other) => other !== entry && !other.reconciled && isLive(other));
}

interface ReplayInput {
  existing: Existing;
  now: number;
  /** The paths of the entries that have a result although no worker has taken their claim. */
  untouched?: Set<string>;
  /** Set where the PRD is being booked again, so that a worker that has died is given up on. */
  followed?: boolean;
}

/** The change, or why there is none, or nothing for a booking that is simply not over. */
export function reconcileOf(
  entry: Entry,
  { existing, now, untouched, followed }: ReplayInput,
): Reconcile | string | undefined {
  const { entries, prds, claims } = existing;
  const { id, night, phase, mine, trigger, slot = 0 } = entry;
  const release = `afk release ${shellWord(id)}`;
  if (phase === "broken") return `${entry.path} cannot be read. Mend it, or free its PRD: ${release}`;
  if (entry.hasUnknownRunner)
    return `${id} of ${night} stays as it is, since this afk does not have its runner, ${entry.runner}. Upgrade afk.`;
  const seen = seenIn(existing, trigger);
  const isOff = typeof seen === "object" && (!seen.enabled || (seen.onDemand && seen.unattended));
  const state = followed && phase === "working" ? "halted" : runState(entry, now, isOff);
  // A local run starts late after a sleep, and waits out a usage limit, so it is due while its trigger is armed.
  const isStillDue = phase === "scheduled" && typeof seen === "object" && seen.enabled && !seen.unattended;
  if (state === "waiting" || state === "running" || isStillDue) return undefined;
  if (state === "stuck" && phase !== "ended")
    return `${id} of ${night} has no result yet. If its worker is dead: ${release}`;
  if (state === "missed" && !mine && !entry.missed)
    return `${id} of ${night} was missed, but only the teammate who booked it can switch it off.`;

  const prd = prds.find((each) => each.id === id);
  const problem = prd?.problems.find(({ code }) => code === "unreadable" || code === "duplicate-id");
  if (problem && claims.inTracker)
    return `${id} of ${night} stays as it is. ${sentence(problem.message)} ${problem.fix}`;
  const parent = prd?.role === "closed" ? undefined : prd;
  const ownsClaim = parent !== undefined && !hasSuccessor(entry, parent, entries, now);
  const hasNotices = claims.shared && entry.assignment !== undefined;
  const isOffTracker = !claims.inTracker || (hasNotices && entry.questions.length > 0);
  const keepsHalt = isOffTracker && phase === "ended" && (state === "halted" || state === "stuck");
  const claimant = claims.claimant(id, parent);
  const replay: Replay = {
    entry,
    state,
    // A result from before the slot, or with the claim untouched, is a person's work, which leaves the trigger armed.
    disarm: mine && (state === "missed" || slot > now || untouched?.has(entry.path)) ? trigger : undefined,
    claimed: ownsClaim && claims.inTracker ? parent : undefined,
    edits: claimant ? (hasNotices ? noticesFor : editsFor)(entry, state, claimant, ownsClaim) : [],
    haltsInLedger: keepsHalt
      ? (entry.fingerprints ??
        Object.fromEntries(slicesNamed(prd, entry.needsInfo).map((slice) => [slice.id, fingerprintOf(slice)])))
      : undefined,
    notes: [
      ...(parent && !ownsClaim ? ["Its claim stays, as it has another booking."] : []),
      ...(parent && state === "stuck" ? [`It stays in progress. Once its branch is dealt with: ${release}`] : []),
    ],
  };
  return { action: "reconcile", prd: id, title: prd?.title ?? entry.title, replay };
}

/** Reconciles every run that has ended. The notes name what needs the person instead. */
export function planReconcile(terms: ReplayInput, timezone: string): Changeset {
  const found = terms.existing.entries
    .filter(({ reconciled }) => !reconciled)
    .map((entry) => reconcileOf(entry, terms));
  return {
    changes: found.filter((each) => typeof each === "object"),
    notes: found.filter((each) => typeof each === "string"),
    timezone,
  };
}

/** Reconciles the earlier runs of the PRDs that these changes book again. */
export function reconcilesBefore(changes: AnyChange[], existing: Existing, now: number): Reconcile[] {
  const isEarlier = ({ id, night, reconciled }: Entry) =>
    !reconciled &&
    changes.some((change) => change.action === "create" && change.prd === id && change.reconciles?.includes(night));
  return existing.entries
    .filter(isEarlier)
    .map((entry) => reconcileOf(entry, { existing, now, followed: true }))
    .filter((each) => typeof each === "object");
}

/** With claims in the ledger, a run whose PRD is finished needs only its stamp, which any new booking gives it. */
export function finishedRuns({ existing, target, now }: PlanContext): Reconcile[] {
  if (existing.claims.inTracker) return [];
  const backlog = backlogOf(existing, target.worker);
  return existing.entries
    .filter(({ mine, assignment, phase, reconciled }) => mine && assignment && phase === "ended" && !reconciled)
    .filter(({ id }) => backlog.progress(id)?.finished ?? existing.isCurrent)
    .map((entry) => reconcileOf(entry, { existing, now }))
    .filter((each) => typeof each === "object");
}
