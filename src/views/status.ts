// The morning on one screen.
import { count, cutToBytes, sentence, shellWord } from "../core/text.ts";
import type { ShownRun, StatusReport } from "../generated/schemas.ts";
import { needsNothing } from "../model/standing.ts";
import { nightName } from "./changes.ts";
import { pad, quote, screenWidth, sections, separated, truncate, widthOf, wrap } from "./layout.ts";
import { renderUnchecked } from "./notes.ts";
import { usageOf } from "./status-figures.ts";
import { markOf, scoreWords } from "./status-marks.ts";
import { detailOf, summaryOf, togetherWords } from "./status-words.ts";
import { paint } from "./style.ts";

const WIDEST_ID = 16;
/** What a row needs beside its id and title, for the usual summaries. */
const REST_OF_ROW = 51;
const NARROWEST_TITLE = 20;
const WIDEST_MARGIN = 8;
/** In bytes. `status PRD` shows a longer question in full. */
const LONGEST_QUESTION = 3000;
/** More finished runs than this are summed up in a line. */
const MOST_FINISHED = 6;

const NOTHING = "No run is booked or waits for you. To choose work for tonight: afk init";
const NOT_SET_UP = "This repo has no runs, and is not set up for afk. To begin: afk setup";

function renderQuestions({ prd, questions, cause }: ShownRun, margin: string): string[] {
  return questions.flatMap(({ slice, question }) => {
    const shown = cutToBytes(question, LONGEST_QUESTION);
    const lines = quote(questions.length > 1 && slice ? `${slice}: ${shown}` : shown, margin);
    const isWhole = shown === question && cause !== "slice-failed";
    return isWhole ? lines : [...lines, `${margin}All of it: afk status ${shellWord(prd)}`];
  });
}

/** The PR or the branch that it left, unless its command names that already. */
function placeOf({ pr, branch, next = "", routine, session, standing }: ShownRun): string | undefined {
  if (pr?.state === "merged" || pr?.state === "closed") return undefined;
  if (pr && pr.state !== "branch") return next.includes(pr.url) ? undefined : pr.url;
  const pushed = branch ?? pr?.url;
  if (pushed) return `Its work is on ${pushed}`;
  // A routine's session is private, and a job's page is not.
  return standing === "missed" && !next ? routine : routine ? undefined : session;
}

/** One dead `afk work` strands every booking, which is explained for the first alone. */
const isStranded = ({ standing, state }: ShownRun): boolean => standing === "unattended" && state === "waiting";

function renderDetails(run: ShownRun, margin: string): string[] {
  const said = detailOf(run);
  const place = placeOf(run);
  // All that is left is to reconcile, which the foot of the screen says once.
  const command = needsNothing(run) ? undefined : run.next;
  return [
    ...renderQuestions(run, margin),
    ...(said ? quote(said, margin) : []),
    ...(place ? [margin + paint("dim", place)] : []),
    ...(command ? [margin + paint("bold", command)] : []),
  ];
}

/** The columns are the same for every night on the screen. */
function rowRenderer(report: StatusReport): (run: ShownRun) => string[] {
  const widest = (cell: (run: ShownRun) => string, most: number) =>
    report.runs.reduce((width, run) => Math.max(width, widthOf(truncate(cell(run), most))), 0);
  const idWidth = widest(({ prd }) => prd, WIDEST_ID);
  const titleWidth = widest(({ title }) => title, Math.max(NARROWEST_TITLE, screenWidth() - idWidth - REST_OF_ROW));
  const margin = " ".repeat(Math.min(idWidth + 4, WIDEST_MARGIN));
  const readyWidth = widest((run) => (run.standing === "ready" ? summaryOf(run, report) : ""), screenWidth());
  return (run) => {
    const id = paint("bold", pad(truncate(run.prd, WIDEST_ID), idWidth));
    const start = `${markOf(run)} ${id}  ${pad(truncate(run.title, Math.max(titleWidth, 1)), titleWidth)}`;
    const summary = summaryOf(run, report);
    const usage = run.standing === "ready" ? usageOf(run) : [];
    const fits = (text: string) => widthOf(`${start}  ${text}`) <= screenWidth();
    const whole = [pad(summary, readyWidth), ...usage].join("  ").trimEnd();
    const head = fits(summary) ? [`${start}  ${summary}`] : [start.trimEnd(), ...quote(summary, margin)];
    const beneath = usage.length > 0 ? [margin + usage.join("  ")] : [];
    const row = fits(whole) ? [`${start}  ${whole}`] : [...head, ...beneath];
    const isExplained = isStranded(run) && run !== report.runs.find(isStranded);
    return [...row, ...(isExplained ? renderQuestions(run, margin) : renderDetails(run, margin))];
  };
}

function renderNights(report: StatusReport): string[] {
  const { repo, runs, nights } = report;
  const row = rowRenderer(report);
  const finished = runs.filter(needsNothing);
  const hidden = new Set(finished.length > MOST_FINISHED && nights.length > 1 ? finished : []);
  const ofNight = (night: string) => runs.filter((run) => run.night === night && !hidden.has(run));
  // The night with the most urgent run comes first.
  const urgency = (night: string) => runs.findIndex((run) => run.night === night);
  const shown = nights
    .filter(({ night }) => ofNight(night).length > 0)
    .sort((a, b) => urgency(a.night) - urgency(b.night));
  const blocks = shown.map(({ night, score }, index) => {
    const heading = index === 0 ? `${repo} · night of ${nightName(night)}` : `Night of ${nightName(night)}`;
    const whole = `${heading} · ${scoreWords(score)}`;
    const lines = wrap(widthOf(whole) <= screenWidth() ? whole : `${heading}\n${scoreWords(score)}`);
    return [...lines.map((line) => paint("bold", line)), "", ...ofNight(night).flatMap(row)];
  });
  return separated([...blocks, hidden.size > 0 ? [`${hidden.size} runs need nothing more.`] : []]);
}

/** Empty where any order will do. A PR that conflicts with an earlier one is marked, since it cannot simply follow. */
function orderWords({ runs, mergeOrder }: StatusReport): string {
  const inOrder = mergeOrder.flatMap((id) => runs.find(({ prd }) => prd === id) ?? []);
  const matters = inOrder.length > 1 && inOrder.some(({ standing }) => standing === "behind");
  const names = inOrder.map(({ pr }) => `#${pr?.number}${pr?.after?.why === "conflict" ? " (after a new run)" : ""}`);
  return matters ? `Merge in this order: ${names.join(", ")}` : "";
}

function renderFoot(report: StatusReport): string[] {
  const { runs, toReconcile } = report;
  return [
    ...[togetherWords(runs), orderWords(report)].flatMap((words) => (words ? wrap(words) : [])),
    ...(toReconcile > 0
      ? [`To record ${count(toReconcile, "result")} and clear the claims: ${paint("bold", "afk reconcile")}`]
      : []),
  ];
}

const renderBroken = (broken: StatusReport["broken"]): string[] =>
  broken.flatMap(({ prd, file, problem }) => [
    ...wrap(`${file} is broken. ${sentence(problem)}`, `${paint("red", "✗")} `),
    ...wrap(`Mend it on the afk-runs branch, or free its PRD: afk release ${shellWord(prd)}`, "  "),
  ]);

export function renderStatus(report: StatusReport, night?: string, isSetUp = true): string[] {
  const { runs, broken, unchecked } = report;
  const nothing = night ? `The night of ${night} has no runs.` : isSetUp ? NOTHING : NOT_SET_UP;
  return sections(
    runs.length + broken.length === 0 ? [nothing] : renderNights(report),
    renderBroken(broken),
    renderFoot(report),
    renderUnchecked(unchecked),
  );
}
