// The morning on one screen.
import wrapAnsi from "wrap-ansi";
import { count, cutToBytes, printable, sentence, shellWord } from "../core/text.ts";
import type { Run, StatusReport } from "../generated/schemas.ts";
import { nightName } from "./changes.ts";
import { linesOf, pad, screenWidth, sections, separated, truncate, widthOf, wrap } from "./layout.ts";
import { renderUnchecked } from "./notes.ts";
import { usageOf } from "./status-figures.ts";
import { explanationOf, markOf, remarksOn, scoreWords, summaryOf, type Tone } from "./status-words.ts";
import { paint, type Style, unpainted } from "./style.ts";

const WIDEST_ID = 16;
const WIDEST_TITLE = 26;
const WIDEST_MARGIN = 8;
/** No real question is longer. `status PRD` shows all of one that is. */
const LONGEST_QUESTION = 3000;
/** More finished runs than this are summed up in a line. */
const MOST_FINISHED = 6;

const STYLES: Record<Tone, Style> = {
  asks: "yellow",
  bad: "red",
  warn: "yellow",
  good: "green",
  live: "cyan",
  quiet: "dim",
};

export function signOf(run: Run): string {
  const { mark, tone } = markOf(run);
  return paint(STYLES[tone], mark);
}

/** Somebody else's text, which may have long words or no spaces at all. Only a URL is left to overrun. */
export function quote(text: string, margin: string): string[] {
  const room = screenWidth() - widthOf(margin);
  return linesOf(unpainted(text)).flatMap((raw) => {
    const line = printable(raw.replaceAll("\t", "  ")).trimEnd();
    const hard = !/https?:\/\/\S{40}/.test(line);
    const parts = widthOf(line) <= room ? [line] : wrapAnsi(line, room, { hard }).split("\n");
    return parts.map((part) => (margin + part).trimEnd());
  });
}

function renderQuestions({ prd, questions }: Run, margin: string): string[] {
  return questions.flatMap(({ slice, question }) => {
    const shown = cutToBytes(question, LONGEST_QUESTION);
    const lines = quote(questions.length > 1 && slice ? `${slice}: ${shown}` : shown, margin);
    return shown === question ? lines : [...lines, `${margin}All of it: afk status ${shellWord(prd)}`];
  });
}

/** The PR or the branch that it left, unless its command names that already. */
function placeOf({ pr, branch, next = "", routine, standing }: Run): string | undefined {
  if (pr?.state === "merged" || pr?.state === "closed") return undefined;
  if (pr && pr.state !== "branch") return next.includes(pr.url) ? undefined : pr.url;
  const pushed = branch ?? pr?.url;
  if (pushed) return `Its work is on ${pushed}`;
  return standing === "missed" && !next ? routine : undefined;
}

/** One dead `afk work` strands every booking, which is explained for the first alone. */
const isStranded = ({ standing, state }: Run): boolean => standing === "unattended" && state === "waiting";

function renderDetails(run: Run, margin: string): string[] {
  const { next, standing } = run;
  const said = [explanationOf(run), ...remarksOn(run)].flatMap((text) => (text ? sentence(text) : [])).join(" ");
  const place = placeOf(run);
  // The foot of the screen says that once for all of them.
  const command = next === "afk reconcile" && ["merged", "closed", "settled"].includes(standing) ? undefined : next;
  return [
    ...renderQuestions(run, margin),
    ...(said ? quote(said, margin) : []),
    ...(place ? [margin + paint("dim", place)] : []),
    ...(command ? [margin + paint("bold", command)] : []),
  ];
}

/** The columns are the same for every night on the screen. */
function rowRenderer(report: StatusReport): (run: Run) => string[] {
  const widest = (cell: (run: Run) => string, most: number) =>
    report.runs.reduce((width, run) => Math.max(width, widthOf(truncate(cell(run), most))), 0);
  const idWidth = widest(({ prd }) => prd, WIDEST_ID);
  const titleWidth = widest(({ title }) => title, Math.max(8, Math.min(WIDEST_TITLE, screenWidth() - idWidth - 48)));
  const margin = " ".repeat(Math.min(idWidth + 4, WIDEST_MARGIN));
  const readyWidth = widest((run) => (run.standing === "ready" ? summaryOf(run, report) : ""), screenWidth());
  return (run) => {
    const id = paint("bold", pad(truncate(run.prd, WIDEST_ID), idWidth));
    const start = `${signOf(run)} ${id}  ${pad(truncate(run.title, Math.max(titleWidth, 1)), titleWidth)}`;
    const summary = summaryOf(run, report);
    const usage = run.standing === "ready" ? usageOf(run) : [];
    const fitting = [[pad(summary, readyWidth), ...usage].join("  ").trimEnd(), summary].find(
      (text) => widthOf(`${start}  ${text}`) <= screenWidth(),
    );
    const head = fitting ? [`${start}  ${fitting}`] : [start.trimEnd(), ...quote(summary, margin)];
    const isExplained = isStranded(run) && run !== report.runs.find(isStranded);
    return [...head, ...(isExplained ? renderQuestions(run, margin) : renderDetails(run, margin))];
  };
}

function renderNights(report: StatusReport): string[] {
  const { repo, runs, nights } = report;
  const row = rowRenderer(report);
  const finished = runs.filter(({ standing }) => ["merged", "closed", "settled"].includes(standing));
  const hidden = new Set(finished.length > MOST_FINISHED && nights.length > 1 ? finished : []);
  const ofNight = (night: string) => runs.filter((run) => run.night === night && !hidden.has(run));
  // The night with the most urgent run comes first.
  const urgency = (night: string) => runs.findIndex((run) => run.night === night);
  const shown = nights
    .filter(({ night }) => ofNight(night).length > 0)
    .sort((a, b) => urgency(a.night) - urgency(b.night));
  const blocks = shown.map(({ night, score }, index) => {
    const heading = index === 0 ? `${repo} · night of ${nightName(night)}` : `Night of ${nightName(night)}`;
    return [
      ...wrap(`${heading} · ${scoreWords(score)}`).map((line) => paint("bold", line)),
      "",
      ...ofNight(night).flatMap(row),
    ];
  });
  return separated([...blocks, hidden.size > 0 ? [`${count(hidden.size, "run")} need nothing more.`] : []]);
}

function renderFoot({ runs, mergeOrder, toReconcile }: StatusReport): string[] {
  const inOrder = mergeOrder.flatMap((id) => runs.find(({ prd }) => prd === id) ?? []);
  const matters = inOrder.length > 1 && inOrder.some(({ standing }) => standing === "behind");
  return [
    ...(matters ? wrap(`Merge in this order: ${inOrder.map(({ pr }) => `#${pr?.number}`).join(", ")}`) : []),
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

export function renderStatus(report: StatusReport, night?: string): string[] {
  const { runs, broken, unchecked } = report;
  const nothing = night ? `The night of ${night} has no runs.` : "No run is booked or waits for you.";
  return sections(
    runs.length + broken.length === 0 ? [nothing] : renderNights(report),
    renderBroken(broken),
    renderFoot(report),
    renderUnchecked(unchecked),
  );
}
