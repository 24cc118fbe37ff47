// The words of a run's PR. Every text that afk did not write goes through one of the functions of words.ts.
import { cutToBytes, joined, shortened } from "../../core/text.ts";
import { runAgainCommand } from "../../model/doubt.ts";
import { type Prd, type Slice, sameId } from "../../model/prd.ts";
import type { Pull } from "../../model/pull.ts";
import type { Assessment } from "../assessment.ts";
import type { BuiltSlice } from "../clone/commits.ts";
import type { Context, Run } from "../context.ts";
import { subjectOf, typeOf } from "../conventions/titles.ts";
import type { Stop } from "../halt.ts";
import { verdictOf } from "../judgement.ts";
import type { TaskResult } from "../progress.ts";
import { code, codeBlock, defused, inline, listed, markdown } from "../words.ts";
import { describedAs } from "./description.ts";
import type { Evidence } from "./evidence.ts";
import { checkLine, evidenceLines, spentLine } from "./evidence-lines.ts";
import { hasOwnDescription, titleSealOf, withRegions } from "./regions.ts";
import { describedSoFar } from "./revision.ts";

const PARTIAL = "[partial]";
/** In bytes. All sections together stay within GitHub's 65,536 characters. */
const ROOM = { body: 58_000, section: 8000, row: 250, output: 3000 };
const MOST_ROWS = 100;
const MARKS = { true: "✓", false: "✗", null: "?" };

type Titled = Pick<Run, "progress" | "conventions">;

/** An issue is named by the PR's last lines, and any other PRD by the end of its title. */
function newTitle({ progress, conventions }: Titled, revised?: string): string {
  const { prd } = progress.work;
  const only = prd.slices.length === 1 ? prd.slices : [];
  const given = only.length > 0 ? progress.tasks.find(({ slice, commit }) => slice && commit)?.title : undefined;
  const subject = subjectOf(conventions, typeOf(prd, ...only), shortened(revised ?? given ?? prd.title, 200));
  const ending = prd.id === String(prd.issue) ? "" : ` (PRD ${defused(prd.id)})`;
  // The agent may have kept the ending of the title that it revised.
  return subject.endsWith(ending) ? subject : subject + ending;
}

const wordsOf = (title: string): string => title.replace(PARTIAL, "").trim();

/** The title that this run gives: that of a new PR, or a revised one where the PR's title is still afk's own. */
function ownTitle(run: Titled, pull: Pull | undefined): string | undefined {
  const revised = wordsOf(describedSoFar(run.progress, run.conventions.template).title ?? "") || undefined;
  const isGiven = !pull || (revised && pull.body.includes(titleSealOf(wordsOf(pull.title))));
  return isGiven ? newTitle(run, revised) : undefined;
}

export function titleOf(run: Titled, isPartial: boolean, pull?: Pull): string {
  const whole = ownTitle(run, pull) ?? wordsOf(pull?.title ?? "");
  return isPartial ? `${whole} ${PARTIAL}` : whole;
}

/** What the agent has revised in vain, since a person's edit stands. */
export function keptOut(run: Titled, pull: Pull): string[] {
  const { title, description } = describedSoFar(run.progress, run.conventions.template);
  return [
    ...(wordsOf(title ?? "") && !ownTitle(run, pull) ? ["title"] : []),
    ...(description && !hasOwnDescription(pull.body) ? ["description"] : []),
  ];
}

/** Words of several lines keep their lists and code, as a quote within the row. */
function row(heading: string, words: string, size: number): string {
  const start = `- **${inline(shortened(heading, Math.min(size, 300)))}**`;
  if (words.includes("\n") && words.length <= size) return `${start}\n${markdown(words).replace(/^/gm, "  > ")}`;
  return words ? `${start}: ${inline(shortened(words, size))}` : start;
}

type Row = [heading: string, words: string];

/** A list that fits in its room, however many rows it has and however long they are. */
function rows(items: Row[], room = ROOM.section): string {
  const shown = items.slice(0, Math.max(MOST_ROWS, room / ROOM.row));
  const each = Math.floor(room / shown.length);
  const lines = shown.map(([heading, words]) => {
    const sizes = [4100, 2000, 1000, 400, 100, 30];
    return row(heading, words, sizes.find((size) => Buffer.byteLength(row(heading, words, size)) <= each) ?? 8);
  });
  return [...lines, ...(items.length > shown.length ? [`- and ${items.length - shown.length} more`] : [])].join("\n");
}

const section = (heading: string, text: string): string[] => (text ? [`## ${heading}`, text] : []);

const STEPS = { conflict: "Conflict", "red-ci": "Red CI", review: "Review", slices: "Slice", doubts: "Findings" };

function outcomeOf({ verdict, summary }: TaskResult): string {
  if (verdict === "blocked") return `needs an answer. ${summary}`;
  return verdict === "failed" ? `failed. ${summary}` : summary || "done.";
}

const headingOf = ({ slices }: Prd, id: string): string =>
  `${id} ${slices.find((slice) => sameId(slice.id, id))?.title ?? ""}`.trim();

function whyLeft({ ports, progress }: Context, slice: Slice, left: Slice[]): string {
  const tried = progress.tasks.find((task) => task.slice === slice.id);
  if (tried) return tried.commit ? "was built, and is not on the branch." : outcomeOf(tried);
  if (!ports.worker.takes(slice)) return slice.type === "hitl" ? "is for a person." : "was not given to this run.";
  const waits = slice.blockers.flatMap((blocker) => {
    if (blocker.kind !== "slice") return blocker.text;
    return left.find((other) => other === progress.work.prd.slices[blocker.index])?.id ?? [];
  });
  return waits.length > 0 ? `waits on ${listed(waits)}.` : "was not reached.";
}

const boxRows = ({ openBoxes }: Evidence): string =>
  rows([
    ...(openBoxes?.byAgent ?? []).map((text): Row => ["Not done", text]),
    ...(openBoxes?.forPerson ?? []).map((text): Row => ["For a person", text]),
  ]);

const doubtRows = ({ doubts = [] }: Assessment): string => rows(doubts.map(({ code, message }) => [code, message]));

/** The criteria get the room that the rest of the body leaves. */
function criteriaRows({ judgement }: Assessment, rest: string): string {
  const { criteria = [] } = verdictOf(judgement) ?? {};
  const all = criteria.map(({ text, met, evidence }): Row => [`${MARKS[`${met}`]} ${text}`, evidence]);
  return rows(all, Math.max(ROOM.section, ROOM.body - Buffer.byteLength(rest)));
}

const findingRows = ({ progress }: Context): string =>
  rows(
    progress.tasks
      .filter(({ step }) => step === "doubts")
      .map((task, index) => [`Round ${index + 1}`, outcomeOf(task)]),
  );

const stopLines = (context: Context, stop: Stop | undefined): string[] =>
  stop ? [`**The run was cut short.** ${inline(shortened(context.forOthers(stop.reason), 1000))}`] : [];

function doubtsPart({ progress }: Context, assessment: Assessment): string {
  const again = code(runAgainCommand(progress.work.prd.id, assessment.doubts ?? []));
  const next = `To go back to them: ${again}. To accept them, mark this PR as ready or approve it.`;
  return assessment.doubts?.length ? joined("\n\n", [...section("Doubts", doubtRows(assessment)), next]) : "";
}

/** A follow-up whose agent gave none leaves the description as it is. */
function descriptionPart({ conventions: { template }, progress }: Run, existing: string): string | undefined {
  const { description } = describedSoFar(progress, template);
  return description || (template && !existing) ? describedAs(template ?? "", description) : undefined;
}

/** A slice's summary is that of its commit, which the answer to a review may have outdated. */
function slicesHeading({ progress }: Run, existing: string): string {
  const wasReviewed = progress.tasks.some(({ step, commit }) => step === "review" && commit);
  return wasReviewed || existing.includes("## Slices, as ") ? "Slices, as each was first built" : "Slices";
}

export function bodyOf(context: Run, assessment: Assessment, evidence: Evidence, pull?: Pull): string {
  const existing = pull?.body ?? "";
  const { prd, after } = context.progress.work;
  const { built, left, stop } = assessment;
  const source = prd.issue === undefined ? code(prd.where) : `#${prd.issue}`;
  // A commit has the summary as plain text, and wrapped.
  const summaryOf = ({ id, summary }: BuiltSlice) =>
    context.progress.tasks.find(({ slice }) => slice === id)?.summary ?? summary;
  const above = [
    `Built by afk from ${source}${after ? `, on top of PRD ${inline(after.prd)}` : ""}. The summaries are the agent's words, and the evidence is afk's own.`,
    ...stopLines(context, stop),
    ...section(
      slicesHeading(context, existing),
      rows(built.map((slice) => [headingOf(prd, slice.id), summaryOf(slice)])),
    ),
    ...section("Left to do", rows(left.map((slice) => [headingOf(prd, slice.id), whyLeft(context, slice, left)]))),
    ...section("Boxes left open", boxRows(evidence)),
  ];
  const below = [
    ...section("What the agent did about the findings", findingRows(context)),
    ...section("Evidence", evidenceLines(context, assessment, evidence)),
    context.ports.tracker.deliver.closingLines(prd, built, left.length === 0).join("\n"),
  ];
  const [doubts, description] = [doubtsPart(context, assessment), descriptionPart(context, existing)];
  const regions = { title: ownTitle(context, pull), doubts, description };
  const bodyWith = (criteria: string[]) =>
    withRegions(existing, { ...regions, evidence: joined("\n\n", [...above, ...criteria, ...below]) });
  return bodyWith(section("Criteria, as the inspector found them", criteriaRows(assessment, bodyWith([]))));
}

/** What a follow-up did, for its one comment. */
export function commentOf(context: Context, assessment: Assessment): string {
  const { left, stop } = assessment;
  const { work, tasks } = context.progress;
  const heading = ({ step, slice }: TaskResult) =>
    `${STEPS[step]} ${slice === undefined ? "" : headingOf(work.prd, slice)}`;
  const output = tasks.findLast((task) => task.output)?.output ?? context.forOthers(stop?.output ?? "");
  return joined("\n\n", [
    "afk went back to this PR.",
    rows(tasks.map((task) => [heading(task), outcomeOf(task)])),
    ...stopLines(context, stop),
    output && codeBlock(cutToBytes(output, ROOM.output)),
    ...section("Doubts", doubtRows(assessment)),
    left.length > 0 && `Still open: ${listed(left.map(({ id }) => inline(id)))}.`,
    `${checkLine(context, assessment)} ${spentLine(context)}`,
  ]);
}
