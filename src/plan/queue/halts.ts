// The questions that earlier runs have left.
import type { Answer, Cause, Entry, Question } from "../../model/entry.ts";
import { type Prd, type Slice, sameId } from "../../model/prd.ts";
import { wasEdited } from "./trail.ts";

export interface Halt {
  /** The run that asks. */
  entry: Entry;
  /** Undefined where it is about the whole PRD. */
  slice?: Slice;
  question: string;
  answer?: Answer;
}

/** These say nothing about the work, so the same run may simply be tried again. */
const CUT_SHORT: (Cause | undefined)[] = [
  "budget",
  "window",
  "signed-out",
  "stopped",
  "not-delivered",
  "red-at-start",
  "error",
];

export const succeeded = ({ outcome }: Entry): boolean => outcome?.startsWith("success") ?? false;

/** A worker that started and recorded no end was cut short too. */
export const wasCutShort = (run: Entry): boolean => run.phase === "working" || CUT_SHORT.includes(run.cause);

const isAbout = (id: string | undefined) => (item: Question) =>
  id === undefined || item.slice === undefined ? id === item.slice : sameId(item.slice, id);

function haltOf(entry: Entry, slice?: Slice): Halt {
  const question =
    entry.questions.find(isAbout(slice?.id))?.question ?? entry.rca ?? "The run halted, and gave no reason.";
  return { entry, slice, question, answer: entry.answers.findLast(isAbout(slice?.id)) };
}

/** A halt that went to the tracker is settled there too, when a person makes the slice ready again. */
const isStanding = (entry: Entry, slice: Slice): boolean =>
  !entry.dismissed && !wasEdited(slice, entry) && (!entry.reconciled || entry.haltsInLedger === true || !slice.ready);

/** The halts that no later run has dealt with, answered or not. `runs` are those that started, oldest first. */
export function haltsOf(prd: Prd, runs: Entry[]): Halt[] {
  const last = runs.at(-1);
  if (!last || prd.role === "closed") return [];
  const halts = prd.slices.flatMap((slice) => {
    const names = (ids: string[]) => ids.some((id) => sameId(id, slice.id));
    const entry = slice.open && runs.findLast(({ closed, needsInfo }) => names(closed) || names(needsInfo));
    if (!entry || !names(entry.needsInfo)) return [];
    const halt = haltOf(entry, slice);
    return halt.answer || isStanding(entry, slice) ? halt : [];
  });
  const blamesNoSlice = last.phase === "ended" && !succeeded(last) && !wasCutShort(last) && last.needsInfo.length === 0;
  const asksOfAll = !last.dismissed && (blamesNoSlice || last.questions.some(isAbout(undefined)));
  return asksOfAll ? [...halts, haltOf(last)] : halts;
}

export const openHalts = (prd: Prd, runs: Entry[]): Halt[] => haltsOf(prd, runs).filter(({ answer }) => !answer);
