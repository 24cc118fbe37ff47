// How earlier runs ended, and the questions that they have left.
import type { Answer, Cause, Entry, Question } from "../model/entry.ts";
import { type Prd, type Slice, sameId } from "../model/prd.ts";
import { hasFingerprint } from "../model/wording.ts";
import { succeeded } from "./state.ts";

export interface RecordedHalt {
  /** The run that asks. */
  entry: Entry;
  /** Undefined where it is about the whole PRD. */
  slice?: Slice;
  question: string;
  answer?: Answer;
}

/** With any other cause the work itself was not at fault, so the same run may simply be tried again. */
const OF_THE_WORK: Cause[] = ["question", "slice-failed"];

/** A worker that started and recorded no end was cut short too. */
export const wasCutShort = ({ phase, cause }: Entry): boolean =>
  phase === "working" || (cause !== undefined && !OF_THE_WORK.includes(cause));

const isAbout = (id: string | undefined) => (item: Question) =>
  id === undefined || item.slice === undefined ? id === item.slice : sameId(item.slice, id);

/** Whether the run put a question that is about no single slice. */
export const asksOfAll = ({ questions }: Entry): boolean => questions.some(isAbout(undefined));

/** Whether the run halted on something other than a slice, such as a conflict or a review. */
export const haltsOnAll = (run: Entry): boolean =>
  asksOfAll(run) || (run.phase === "ended" && !succeeded(run) && !wasCutShort(run) && run.needsInfo.length === 0);

/** The latest run that succeeded, failed or asked, as against one that was cut short. */
export const lastVerdict = (runs: Entry[]): Entry | undefined =>
  runs.findLast((run) => !wasCutShort(run) || asksOfAll(run));

export const answerToAll = ({ answers }: Entry): Answer | undefined => answers.findLast(isAbout(undefined));

/** Whether a person has changed the slice, or commented on it, since this run was given it. */
export function wasEdited(slice: Slice, { fingerprints = {} }: Entry): boolean {
  const [, given] = Object.entries(fingerprints).find(([id]) => sameId(id, slice.id)) ?? [];
  return given !== undefined && !hasFingerprint(slice, given);
}

function haltOf(entry: Entry, slice?: Slice): RecordedHalt {
  const question =
    entry.questions.find(isAbout(slice?.id))?.question ?? entry.rca ?? "The run halted, and gave no reason.";
  return { entry, slice, question, answer: entry.answers.findLast(isAbout(slice?.id)) };
}

/** The halts that no later run has dealt with, whatever a person has done about them. `runs` are oldest first. */
export function unresolvedHalts(prd: Prd, runs: Entry[]): RecordedHalt[] {
  if (prd.role === "closed") return [];
  const onSlices = prd.slices.flatMap((slice) => {
    const names = (ids: string[]) => ids.some((id) => sameId(id, slice.id));
    const entry = slice.open && runs.findLast(({ closed, needsInfo }) => names(closed) || names(needsInfo));
    return entry && names(entry.needsInfo) ? haltOf(entry, slice) : [];
  });
  const last = lastVerdict(runs);
  return last && haltsOnAll(last) ? [...onSlices, haltOf(last)] : onSlices;
}

/** Whether the halt still waits for a person. It ends with a release, an edit of its slice, or the slice made ready again. */
export function isStanding({ entry, slice }: RecordedHalt): boolean {
  if (entry.dismissed) return false;
  return !slice || (!wasEdited(slice, entry) && (!entry.reconciled || entry.haltsInLedger === true || !slice.ready));
}

/** The halts that wait for a person, and those whose answer waits for a run. */
export const haltsOf = (prd: Prd, runs: Entry[]): RecordedHalt[] =>
  unresolvedHalts(prd, runs).filter((halt) => halt.answer || isStanding(halt));

/**
 * The answers that the next run needs. An earlier one stays beside a later one, or the agent would ask its first
 * question again.
 */
export function answersFor(prd: Prd, runs: Entry[]): Answer[] {
  const lastSuccess = runs.findLastIndex(succeeded);
  const isOpen = (id: string) => prd.slices.some((slice) => slice.open && sameId(slice.id, id));
  return runs.flatMap(({ answers }, index) =>
    answers.filter(({ slice }) => (slice === undefined ? index > lastSuccess : isOpen(slice))),
  );
}
