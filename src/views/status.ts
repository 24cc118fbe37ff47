import { count, sentence, shellWord } from "../core/text.ts";
import { HOUR } from "../core/time.ts";
import type { Run, StatusReport } from "../generated/schemas.ts";
import { SPACING } from "../model/slots.ts";
import { nightName, timeOf } from "./changes.ts";
import { linesOf, screenWidth, sections, separated, table, truncate, wrap } from "./layout.ts";
import { renderUnchecked } from "./notes.ts";
import { paint, type Style } from "./style.ts";
import { renderTimeline } from "./timeline.ts";

const MARGIN = "    ";
const RCA_LINES = 4;
/** More skipped mornings than this get a score each, and no timeline. */
const TIMELINES = 3;

/** In the order of the score. */
const MARKS: Record<Run["state"], [Style, string]> = {
  done: ["green", "✓"],
  halted: ["red", "✗"],
  stuck: ["red", "!"],
  missed: ["yellow", "-"],
  running: ["cyan", ">"],
  waiting: ["dim", "…"],
  unknown: ["dim", "?"],
};

const ADVICE: Partial<Record<Run["attention"], string>> = {
  "integration-review": "Its integration review failed: read that part of the PR first.",
  staging: "Check it on staging before you merge.",
  "local-run": "Run it locally before you merge.",
};

const CI: Record<NonNullable<Run["pr"]>["ci"], string> = {
  passed: "CI passed",
  failed: "CI failed",
  pending: "CI is running",
  none: "no CI",
  unknown: "CI not checked",
};

function renderNight(night: string, runs: Run[], timezone: string, withTimeline: boolean): string[] {
  const score = Object.keys(MARKS).flatMap((state) => {
    const n = runs.filter((run) => run.state === state).length;
    return n === 0 ? [] : `${n} ${state}`;
  });
  const heading = wrap(`${paint("bold", `Night of ${nightName(night)}:`)} ${score.join(", ")}`);
  const bars = runs.flatMap(({ prd, slot, state }) =>
    slot ? { prd, slot: Date.parse(slot), mark: MARKS[state][1] } : [],
  );
  const slots = bars.map(({ slot }) => slot);
  const [opens, last] = [Math.min(...slots), Math.max(...slots)];
  // A slot that was mistyped by days would draw a line as long.
  if (!withTimeline || bars.length === 0 || last - opens > 24 * HOUR) return heading;
  return [...heading, "", ...renderTimeline({ opens, closes: last + SPACING, timezone }, bars)];
}

function prLine({ url, state, ci }: NonNullable<Run["pr"]>): string {
  if (state === "branch") return `${url} (pushed, with no PR yet)`;
  if (state === "merged" || state === "closed") return `${url} (${state})`;
  return `${url} (${ci === "failed" ? paint("red", CI[ci]) : CI[ci]})`;
}

function renderRca(rca: string): string[] {
  const lines = linesOf(rca).filter((line) => line.trim());
  const rest = lines.length - RCA_LINES;
  return [
    ...lines.slice(0, RCA_LINES).map((line) => truncate(line, screenWidth() - MARGIN.length - 2)),
    ...(rest > 0 ? [`… and ${count(rest, "more line")}, in afk status --json`] : []),
  ].map((line) => `${MARGIN}${paint("dim", "│")} ${line}`);
}

function renderDetails({ state, attention, pr, rca, reason, routine, next }: Run): string[] {
  const noPr = state === "done" && !pr ? "It names no PR or branch." : undefined;
  return [
    ...(pr ? [MARGIN + prLine(pr)] : []),
    ...[noPr, ADVICE[attention], reason].flatMap((line) => (line ? wrap(line, MARGIN) : [])),
    ...(rca ? renderRca(rca) : []),
    ...(routine && (attention === "no-result" || state === "running") ? [MARGIN + routine] : []),
    ...(next ? [`${MARGIN}Next: ${paint("bold", next)}`] : []),
  ];
}

function rowOf({ night, prd, title, slot, state, outcome, reconciled }: Run, zone: string, dated: boolean): string[] {
  const code = outcome && state !== "done" ? ` (${truncate(outcome, 16)})` : "";
  const when = `${dated ? `${night.slice(5)} ` : ""}${timeOf(slot, zone)}`;
  return [
    `${paint(...MARKS[state])} ${when}`,
    paint("bold", prd),
    title,
    state + code + (reconciled ? ", reconciled" : ""),
  ];
}

const renderBroken = (broken: StatusReport["broken"]): string[] =>
  broken.flatMap(({ prd, file, problem }) => [
    ...wrap(`${file} is broken. ${sentence(problem)}`, `${paint("red", "?")} `),
    ...wrap(`Mend it on the afk-runs branch, or free its PRD: afk release ${shellWord(prd)}`, MARGIN),
  ]);

export function renderStatus({ runs, broken, unchecked, timezone }: StatusReport, night?: string): string[] {
  const nights = [...new Set(runs.map((run) => run.night))].sort();
  const scores = nights.map((each, index) =>
    renderNight(
      each,
      runs.filter((run) => run.night === each),
      timezone,
      index >= nights.length - TIMELINES,
    ),
  );
  const rows = table(
    runs.map((run) => rowOf(run, timezone, nights.length > 1)),
    2,
  );
  const nothing = night ? `The night of ${night} has no runs.` : "No run is booked or waits for you.";
  return sections(
    runs.length + broken.length === 0 ? [nothing] : separated(scores),
    separated(runs.map((run, index) => [rows[index] ?? "", ...renderDetails(run)])),
    renderBroken(broken),
    renderUnchecked(unchecked),
  );
}
