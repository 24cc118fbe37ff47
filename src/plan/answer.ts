import { AfkError } from "../core/diagnostics.ts";
import { shellWord, shortened } from "../core/text.ts";
import { isStanding, type RecordedHalt, unresolvedHalts } from "../history/halts.ts";
import { askerOf } from "../history/replies.ts";
import { startedRuns } from "../history/runs.ts";
import type { Answer, Entry } from "../model/entry.ts";
import type { Notice } from "../model/notice.ts";
import { sameId } from "../model/prd.ts";
import { fingerprintOf } from "../model/wording.ts";
import { questionNotice, stateNotice } from "../run/notices.ts";
import { markdown } from "../run/words.ts";
import type { TrackerEdit } from "../trackers/tracker.ts";
import type { Changeset } from "./changeset.ts";
import type { Existing } from "./existing.ts";
import { reconcileOf } from "./replay.ts";

/**
 * The questions that no later run has dealt with. Those that a person has released, edited or answered are among them,
 * since an answer may still be added or put right.
 */
export function answerable(prd: string, existing: Existing): RecordedHalt[] {
  const parent = existing.prds.find(({ id }) => id === prd);
  return parent ? unresolvedHalts(parent, startedRuns(existing).get(prd) ?? []) : [];
}

export const haltOn = (slice: string, halts: RecordedHalt[]): RecordedHalt | undefined =>
  halts.find((halt) => halt.slice && sameId(halt.slice.id, slice));

/** The one question that an answer with no slice can mean. One that waits comes before one that does not. */
export function onlyHalt(prd: string, halts: RecordedHalt[]): RecordedHalt {
  const unanswered = halts.filter(({ answer }) => !answer);
  const meant = [unanswered.filter(isStanding), unanswered, halts].find((some) => some.length > 0) ?? [];
  const [first] = meant;
  if (!first)
    throw new AfkError({
      summary: `PRD ${prd} has no question to answer`,
      fix: "See what waits for you:",
      command: "afk status",
    });
  // A question about the whole PRD cannot be named, so it takes the answer that names none.
  const only = meant.length === 1 ? first : meant.find(({ slice }) => !slice);
  if (only) return only;
  throw new AfkError({
    summary: `PRD ${prd} has ${meant.length} questions`,
    detail: meant.map(({ slice, question }) => `  ${slice?.id}: ${shortened(question, 70)}`).join("\n"),
    fix: "Name the slice that you answer:",
    command: `afk answer ${shellWord(prd)} ${shellWord(first.slice?.id ?? "")} "…"`,
  });
}

/** The answer goes into the comment of its question. A slice that failed has only the comment for its state. */
function answerNotice(run: Entry, { slice, question, answer }: Answer): Notice {
  const asked = run.questions.find((each) => each.question === question && sameId(each.slice ?? "", slice ?? ""));
  if (asked) return questionNotice(askerOf(run), asked, answer);
  return stateNotice(`afk could not finish this. Its next run gets this advice:\n\n${markdown(answer)}`);
}

/** Reconciles the run that asked, and stores the answer. */
export function planAnswer(
  { entry, slice, question }: RecordedHalt,
  text: string,
  existing: Existing,
  now: number,
  timezone: string,
): Changeset {
  const prd = existing.prds.find(({ id }) => id === entry.id);
  const reconcile = entry.reconciled ? undefined : reconcileOf(entry, { existing, now });
  if (typeof reconcile === "string")
    throw new AfkError({ summary: `The run of PRD ${entry.id} cannot be reconciled`, detail: reconcile });
  // A comment that stands already is not posted again, so the answer's hash tells a corrected one from the first.
  const comment = `Answered with afk answer, for the run of ${entry.night} (${fingerprintOf({ title: "", text }).slice(0, 6)}):`;
  const answer = { slice: slice?.id, question, answer: text };
  const { inTracker, shared } = existing.claims;
  const said = shared && entry.assignment ? { notice: answerNotice(entry, answer) } : { comment, quote: text };
  const edits: TrackerEdit[] = prd && inTracker ? [{ prd, slice, state: slice && "ready-for-agent", ...said }] : [];
  const change = { action: "answer", prd: entry.id, title: prd?.title ?? entry.title, entry, answer, edits } as const;
  return { changes: [...(reconcile ? [reconcile] : []), change], notes: [], timezone };
}
