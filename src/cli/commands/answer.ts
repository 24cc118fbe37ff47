import { allDone } from "../../apply/outcomes.ts";
import { AfkError } from "../../core/diagnostics.ts";
import { shellWord, shortened } from "../../core/text.ts";
import { gistOf } from "../../history/gist.ts";
import { isStanding, type RecordedHalt } from "../../history/halts.ts";
import { answerable, haltOn, onlyHalt, planAnswer } from "../../plan/answer.ts";
import type { Existing } from "../../plan/existing.ts";
import { RUNNERS, runnerFor } from "../../runners/index.ts";
import { prdNamed } from "../../survey/names.ts";
import { checkEditable } from "../../survey/preflight.ts";
import { observeResults } from "../../survey/reconcile.ts";
import { openSession, type Session } from "../../survey/session.ts";
import { terminal } from "../../views/terminal.ts";
import { carryOut, reportResult } from "../carry-out.ts";
import { writeInEditor } from "../editor.ts";
import type { OptionsOf } from "../table.ts";

const MAX_CHARACTERS = 8000;
/** How much of a question or an answer is shown again. */
const ECHOED = 200;

/** The first word is a slice where the PRD asks about one of that id. */
function splitWords(prd: string, words: string[], halts: RecordedHalt[]): { halt: RecordedHalt; typed: string } {
  const [first = "", ...rest] = words;
  const named = haltOn(first, halts);
  if (named) return { halt: named, typed: rest.join(" ") };
  if (halts.length > 0 && rest.length > 0 && /^#?\d+[a-z]?$/.test(first)) {
    throw new AfkError({
      summary: `PRD ${prd} has no question on slice ${first}`,
      fix: "If that number starts your answer, put the whole answer in quotes. To see what it asks:",
      command: `afk status ${shellWord(prd)}`,
    });
  }
  return { halt: onlyHalt(prd, halts), typed: words.join(" ") };
}

/** The slice that asks, unless the PRD is its own slice. */
const askingSlice = ({ entry, slice }: RecordedHalt): RecordedHalt["slice"] =>
  slice?.id === entry.id ? undefined : slice;

async function answerTo(session: Session, halt: RecordedHalt, typed: string): Promise<string> {
  const { entry, question, answer } = halt;
  const slice = askingSlice(halt);
  terminal.progress();
  const asked = `PRD ${entry.id}${slice ? `, slice ${slice.id} (${slice.title})` : ""} asks:\n\n${question}`;
  const text = (
    typed || (terminal.interactive ? await writeInEditor(session.repo.git, asked, answer?.answer ?? "") : "")
  ).trim();
  // `status` prints the command with dots where the answer goes.
  if (/^["“”']?[.…\s]*["“”']?$/.test(text))
    throw new AfkError({
      summary: "There is no answer, so nothing was changed",
      fix: "Give it in quotes:",
      command: `afk answer ${[entry.id, ...(slice ? [slice.id] : [])].map(shellWord).join(" ")} "…"`,
    });
  if (text.length <= MAX_CHARACTERS) return text;
  throw new AfkError({
    summary: "The answer is over 8,000 characters",
    output: typed ? undefined : text,
    fix: "Shorten it, or put the detail in the slice itself.",
  });
}

/** What was answered, so that an answer that went to the wrong question is seen at once. */
function echoOf(halt: RecordedHalt, text: string): string[] {
  const slice = askingSlice(halt);
  const asker = slice ? `Slice ${slice.id}` : `PRD ${halt.entry.id}`;
  return [`${asker} asked: ${shortened(gistOf(halt.question), ECHOED)}`, `Your answer: ${shortened(text, ECHOED)}`];
}

function whenItRuns({ settings }: Session, prd: string, { entries }: Existing): string {
  const booked = entries.find(({ id, phase, reconciled }) => id === prd && phase === "scheduled" && !reconciled);
  if (!booked)
    return `The next afk init selects it.${RUNNERS[settings.runner].traits.ownRun ? ` To go on now: afk run ${shellWord(prd)}` : ""}`;
  return runnerFor(booked.trigger).traits.ownRun
    ? "Its booked run gets the answer."
    : "Its booked routine does not have the answer yet. To add it: afk apply";
}

function nextSteps(session: Session, halt: RecordedHalt, halts: RecordedHalt[], existing: Existing): string[] {
  const { claims } = session;
  const { id } = halt.entry;
  if (!claims.inTracker && !session.worker.own)
    return ["/afk-worker reads only the tracker, so write the answer into the slice too."];
  const others = halts.filter((other) => other !== halt && !other.answer && isStanding(other));
  return [
    ...others.flatMap(({ slice, question }) =>
      slice ? `Slice ${slice.id} still asks: ${shortened(gistOf(question), ECHOED)}` : [],
    ),
    ...(claims.checkout ? ["Workers clone origin, so push: git push"] : []),
    whenItRuns(session, id, existing),
  ];
}

export async function run({ prd: name, text: words, diff, json }: OptionsOf<"answer">): Promise<number> {
  const session = await openSession({ changes: { autoApprove: true } });
  const { timezone } = session.settings;
  terminal.progress("Reading the ledger and the tracker");
  await checkEditable(session);
  const { existing } = await observeResults(session, [name]);
  const prd = prdNamed(name, existing);
  const halts = answerable(prd, existing);
  const { halt, typed } = splitWords(prd, words, halts);
  const text = await answerTo(session, halt, typed);
  const changeset = planAnswer(halt, text, existing, session.clock.now(), timezone);
  const outcomes = await carryOut(session, { changeset, existing }, { json, diff });
  if (!allDone(outcomes)) return reportResult(outcomes, [], { json, timezone });
  const notes = [...echoOf(halt, text), ...nextSteps(session, halt, halts, existing)];
  return reportResult(outcomes.slice(-1), notes, { json, timezone });
}
