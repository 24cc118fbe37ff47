// The words of a run's PR. Every text that afk did not write goes through `inline`, `code` or `quoted`.
import { cutToBytes, shellWord } from "../../core/text.ts";
import { shortened } from "../../core/typed.ts";
import { type Prd, type Slice, sameId } from "../../model/prd.ts";
import type { Assessment } from "../assessment.ts";
import type { Context } from "../context.ts";
import type { Stop } from "../halt.ts";
import type { TaskResult } from "../progress.ts";
import { code, defused, fenced, inline, listed } from "../words.ts";
import type { Evidence } from "./evidence.ts";
import { checkLine, evidenceLines, spentLine } from "./evidence-lines.ts";

/** afk rewrites only what stands between these, so a person's own words in the body stay. */
const [START, END] = ["<!-- afk:start -->", "<!-- afk:end -->"];
const PARTIAL = "[partial]";
/** In bytes. All sections together stay well within GitHub's 65,536 characters. */
const ROOM = { section: 10_000, output: 3000 };
const MOST_ROWS = 100;

export function titleOf({ id, title }: Prd, isPartial: boolean, existing?: string): string {
  const whole = existing?.replace(PARTIAL, "").trim() ?? defused(shortened(`PRD ${id}: ${title}`, 200));
  return isPartial ? `${whole} ${PARTIAL}` : whole;
}

/** A list that fits in a section, however many rows it has and however long they are. */
function rows(items: [heading: string, words: string][]): string {
  const shown = items.slice(0, MOST_ROWS);
  const each = Math.floor(ROOM.section / shown.length);
  const lines = shown.map(([heading, words]) => {
    const row = (size: number) =>
      `- **${inline(shortened(heading, Math.min(size, 100)))}**${words ? `: ${inline(shortened(words, size))}` : ""}`;
    const sizes = [2000, 1000, 400, 100, 30];
    return row(sizes.find((size) => Buffer.byteLength(row(size)) <= each) ?? 10);
  });
  return [...lines, ...(items.length > shown.length ? [`- and ${items.length - shown.length} more`] : [])].join("\n");
}

const section = (heading: string, text: string): string[] => (text ? [`## ${heading}`, text] : []);
/** GitHub counts a fence's backticks only so far, so a longer run of them would end any fence. */
const quoted = (output: string): string => fenced(defused(cutToBytes(output, ROOM.output)).replace(/(`{80})`+/g, "$1"));

const STEPS = { conflict: "Conflict", "red-ci": "Red CI", review: "Review", slices: "Slice", doubts: "Findings" };

function toldOf({ verdict, summary }: TaskResult): string {
  if (verdict === "blocked") return `needs an answer. ${summary}`;
  return verdict === "failed" ? `failed. ${summary}` : summary || "done.";
}

const headingOf = ({ slices }: Prd, id: string): string =>
  `${id} ${slices.find((slice) => sameId(slice.id, id))?.title ?? ""}`.trim();

function whyLeft({ ports, progress }: Context, slice: Slice, left: Slice[]): string {
  const tried = progress.tasks.find((task) => task.slice === slice.id);
  if (tried) return tried.commit ? "was built, and is not on the branch." : toldOf(tried);
  if (!ports.worker.takes(slice)) return slice.type === "hitl" ? "is for a person." : "was not given to this run.";
  const waits = slice.blockers.flatMap((blocker) => {
    if (blocker.kind !== "slice") return blocker.text;
    return left.find((other) => other === progress.work.prd.slices[blocker.index])?.id ?? [];
  });
  return waits.length > 0 ? `waits on ${listed(waits)}.` : "was not reached.";
}

const doubtRows = ({ doubts = [] }: Assessment): string => rows(doubts.map(({ code, message }) => [code, message]));

function criteriaRows({ judgement }: Assessment): string {
  const criteria = typeof judgement?.inspection === "object" ? judgement.inspection.criteria : [];
  return rows(criteria.map(({ text, met, evidence }) => [`${met ? "✓" : "✗"} ${text}`, evidence]));
}

const findingRows = ({ progress }: Context): string =>
  rows(
    progress.tasks.filter(({ step }) => step === "doubts").map((task, index) => [`Round ${index + 1}`, toldOf(task)]),
  );

const stopLines = (context: Context, stop: Stop | undefined): string[] =>
  stop ? [`**The run was cut short.** ${inline(shortened(context.forOthers(stop.reason), 1000))}`] : [];

export function bodyOf(context: Context, assessment: Assessment, evidence: Evidence, existing = ""): string {
  const { prd, after } = context.progress.work;
  const { built, left, stop } = assessment;
  const source = prd.issue === undefined ? code(prd.where) : `#${prd.issue}`;
  const own = [
    START,
    ...section("Doubts", doubtRows(assessment)),
    assessment.doubts?.length &&
      `To go back to them: ${code(`afk run ${shellWord(prd.id)}`)}. To accept them, mark this PR as ready or approve it.`,
    `Built by afk from ${source}${after ? `, on top of PRD ${inline(after.prd)}` : ""}. The summaries are the agent's words, and the evidence is afk's own.`,
    ...stopLines(context, stop),
    ...section("Slices", rows(built.map(({ id, summary }) => [headingOf(prd, id), summary]))),
    ...section("Left to do", rows(left.map((slice) => [headingOf(prd, slice.id), whyLeft(context, slice, left)]))),
    ...section("Criteria, as the inspector found them", criteriaRows(assessment)),
    ...section("What the agent did about the findings", findingRows(context)),
    ...section("Evidence", evidenceLines(context, assessment, evidence)),
    context.ports.tracker.deliver.closingLines(prd, built, left.length === 0).join("\n"),
    END,
  ]
    .filter(Boolean)
    .join("\n\n");
  const [from, to] = [existing.indexOf(START), existing.lastIndexOf(END)];
  if (from < 0 || to < from) return `${existing.trimEnd()}\n\n${own}`.trimStart();
  return existing.slice(0, from) + own + existing.slice(to + END.length);
}

/** What a follow-up did, for its one comment. */
export function commentOf(context: Context, assessment: Assessment): string {
  const { left, stop } = assessment;
  const { work, tasks } = context.progress;
  const heading = ({ step, slice }: TaskResult) =>
    `${STEPS[step]} ${slice === undefined ? "" : headingOf(work.prd, slice)}`;
  const output = tasks.findLast((task) => task.output)?.output ?? context.forOthers(stop?.output ?? "");
  return [
    "afk went back to this PR.",
    rows(tasks.map((task) => [heading(task), toldOf(task)])),
    ...stopLines(context, stop),
    output && quoted(output),
    ...section("Doubts", doubtRows(assessment)),
    left.length > 0 && `Still open: ${listed(left.map(({ id }) => inline(id)))}.`,
    `${checkLine(context, assessment)} ${spentLine(context)}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
