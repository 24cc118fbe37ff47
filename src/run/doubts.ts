// The named reasons to read a run's PR before merging it.
import { distinctBy } from "../core/group.ts";
import { joined, sentence, shortened } from "../core/text.ts";
import { byGravity, type Doubt, type DoubtCode } from "../model/doubt.ts";
import { tellingLine } from "./check/symptoms.ts";
import type { Run } from "./context.ts";
import { editsSinceRead } from "./edited.ts";
import type { Inspection } from "./inspector/verdict.ts";
import { type Judgement, judgementOf, verdictOf } from "./judgement.ts";
import { stillLockedOut } from "./left-out.ts";
import { isFinished } from "./progress.ts";
import { listed } from "./words.ts";

const LONGEST_MESSAGE = 600;
const MOST_DOUBTS = 30;

export interface Finding extends Doubt {
  /** Set where the agent could do something about it. It is what the agent gets beside the message, and may be empty. */
  forAgent?: string;
}

/** The words, with the line of the output that tells most. */
const withLineOf = (output: string, words: string): string =>
  joined(": ", [words, shortened(tellingLine(output), 200)]);

function ofCleanCheck({ base }: Run, { tree, clean }: Judgement): Finding[] {
  if (!tree) return [{ code: "not-clean", message: `It conflicts with ${base.branch}, so it could not be checked` }];
  const { failure, failsOnBase } = clean ?? {};
  if (!failure) return [];
  const what = `The ${failure.of} ${failure.timedOut ? "hangs" : "fails"} in a fresh clone`;
  const message = withLineOf(failure.output, failsOnBase ? `${what}, and does so on ${base.branch} alone` : what);
  const forAgent = failsOnBase ? undefined : `${failure.summary}\n\n${failure.output}`;
  return [{ code: "not-clean", message, forAgent }];
}

function ofTests({ oldTests, proof }: Judgement): Finding[] {
  const found: (Finding | false | undefined)[] = [
    oldTests?.failure && {
      code: "tests-changed",
      message: `The check fails without the edits to ${listed(oldTests.places, 5)}`,
      forAgent: `${oldTests.failure.summary}\n\n${oldTests.failure.output}`,
    },
    proof?.tests === "pass" && {
      code: "unproven",
      message: `The new tests also pass without the change: ${listed(proof.places ?? [], 5)}`,
      forAgent: "",
    },
  ];
  return found.flatMap((finding) => finding || []);
}

export function ofInspection(inspection: Inspection | string | undefined): Finding[] {
  if (typeof inspection === "string")
    return [{ code: "not-inspected", message: `It was not inspected. ${inspection}` }];
  const unmet = (...parts: string[]): Finding => ({ code: "unmet", message: joined(": ", parts), forAgent: "" });
  const ofCriteria = (inspection?.criteria ?? []).flatMap(({ text, met, evidence }): Finding | [] => {
    if (met === null) return { code: "not-inspected", message: joined(": ", [`"${text}" was not verified`, evidence]) };
    return met ? [] : unmet(`"${text}" is not met`, evidence);
  });
  return [...ofCriteria, ...(inspection?.problems ?? []).map(({ where, text }) => unmet(where, text))];
}

function ofJudgement(run: Run, judgement: Judgement): Finding[] {
  const verdict = verdictOf(judgement);
  const isCleared = ({ code }: Doubt) => verdict?.cleared.some(({ doubt }) => doubt === code);
  const noChange: Finding = { code: "no-change", message: "No code changed, on the agent's word that none had to" };
  return [
    ...ofCleanCheck(run, judgement),
    ...ofInspection(judgement.inspection),
    ...ofTests(judgement).filter((doubt) => !isCleared(doubt)),
    ...(judgement.isEmpty && !verdict?.criteria.every(({ met }) => met) ? [noChange] : []),
  ];
}

/** These tell of what happened during a run, so a new look at the files cannot find them again. */
const REMEMBERED: DoubtCode[] = ["flaky", "left-out", "edited"];

/** An earlier run's doubt stands until the agent has gone back to it. */
function ofEarlierRuns(run: Run): Finding[] {
  const { work, tasks } = run.progress;
  const wasRevisited = tasks.some((task) => task.step === "doubts" && isFinished(task));
  return (work.doubts ?? []).flatMap((doubt) => {
    if (!REMEMBERED.includes(doubt.code)) return judgementOf(run) || doubt.code === "base-changed" ? [] : doubt;
    if (doubt.unlock) return stillLockedOut(run, doubt);
    return wasRevisited ? [] : { ...doubt, forAgent: "" };
  });
}

export function ofFlakes({ progress: { flakes } }: Run): Finding[] {
  if (flakes?.output === undefined || flakes.onTrustedCode) return [];
  return [{ code: "flaky", message: withLineOf(flakes.output, "The check failed and then passed on the same files") }];
}

/** All that speaks against the branch as it is now, the gravest first. */
export function findingsOf(run: Run): Finding[] {
  const judgement = judgementOf(run);
  const all = [
    ...(judgement ? ofJudgement(run, judgement) : []),
    ...ofFlakes(run),
    ...run.progress.tasks.flatMap((task) => (isFinished(task) && task.doubts) || []),
    ...editsSinceRead(run),
    ...ofEarlierRuns(run),
  ];
  return distinctBy(all, ({ message }) => message).sort(byGravity);
}

/** As the PR and the ledger get them. `more` are those that only the run's end knows. */
export const doubtsOf = (run: Run, more: Doubt[] = []): Doubt[] =>
  [...more, ...findingsOf(run)].slice(0, MOST_DOUBTS).map(({ code, message, unlock }) => ({
    code,
    message: sentence(shortened(run.forOthers(message), LONGEST_MESSAGE)),
    ...(unlock && { unlock }),
  }));

/** A check that also flakes on trusted code says nothing about the agent's work. */
export function noteFlake({ progress }: Run, output: string | undefined, isTrusted = false): void {
  if (output === undefined) return;
  progress.flakes = isTrusted ? { onTrustedCode: true } : { output, ...progress.flakes };
}
