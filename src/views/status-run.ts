// One run in full.
import { joined, sentence } from "../core/text.ts";
import type { ShownRun, StatusReport } from "../generated/schemas.ts";
import { nightName } from "./changes.ts";
import { pad, quote, sections } from "./layout.ts";
import { renderUnchecked } from "./notes.ts";
import { type Moment, usageWithTokens, when } from "./status-figures.ts";
import { markOf } from "./status-marks.ts";
import { CI, detailOf, fullReportOf, summaryOf, TODO_WORDS } from "./status-words.ts";
import { paint } from "./style.ts";

const MARGIN = "  ";
const LABEL_WIDTH = 9;

function fieldsOf(run: ShownRun, moment: Moment): [string, string | undefined][] {
  const { pr, slot, startedAt, endedAt, checked, todo = [] } = run;
  const at = (time: string | null | undefined) => (time ? when(time, moment) : undefined);
  const isPull = pr && pr.state !== "branch";
  const ci = pr?.state === "open" ? [CI[pr.ci].replace(/^CI /, ""), pr.failed.join(", ")] : [];
  return [
    ["Night", `${nightName(run.night)}${run.reconciled ? ", reconciled" : ""}`],
    ["Slot", at(slot)],
    ["Started", at(startedAt)],
    ["Ended", at(endedAt)],
    ["Sent for", todo.map((each) => TODO_WORDS[each]).join(", ")],
    ["PR", isPull ? `${pr.url} (${pr.draft && pr.state === "open" ? "draft" : pr.state})` : undefined],
    ["CI", joined(": ", ci)],
    ["Branch", run.branch ?? (isPull ? undefined : pr?.url)],
    ["Done", run.closed.join(", ")],
    ["Left", run.left.join(", ")],
    ["Check", checked && `passed on ${checked.slice(0, 10)}${run.inspected ? ", inspected" : ""}`],
    ["Used", usageWithTokens(run).join(", ")],
    ["Routine", run.routine],
    [run.routine ? "Session" : "Job", run.session],
  ];
}

function renderField([label, value]: [string, string | undefined]): string[] {
  if (!value) return [];
  const [first = "", ...rest] = quote(value, MARGIN + " ".repeat(LABEL_WIDTH));
  return [MARGIN + paint("dim", pad(label, LABEL_WIDTH)) + first.trimStart(), ...rest];
}

const block = (heading: string, text: string | undefined): string[] =>
  text ? [paint("bold", heading), ...quote(text, MARGIN)] : [];

function doubtsOf({ doubts, pr }: ShownRun): string {
  const lines = doubts.map(({ code, message }) => `${code}: ${message}`);
  // Only a new check clears `base-changed`.
  const canAccept = pr?.state === "open" && doubts.some(({ code }) => code !== "base-changed");
  const how = pr?.draft ? `mark it as ready: gh pr ready ${pr.number}` : "approve it.";
  return [...lines, ...(canAccept ? [`To accept the PR as it is, ${how}`] : [])].join("\n");
}

const earlierLine = ({ night, state, pr, reason }: ShownRun["earlier"][number]): string =>
  joined(" ", [`${nightName(night)}: ${state}.`, reason && sentence(reason), pr]);

/** `log` is the end of the run's own log, for a run that recorded no outcome. */
export function renderRun(run: ShownRun, report: StatusReport, log: string[]): string[] {
  const [title = "", ...more] = quote(`${run.prd}  ${run.title}`, MARGIN);
  // The slices that are left and the doubts have places of their own here.
  const said = detailOf({ ...run, partial: false, doubts: [] });
  return sections(
    [
      `${markOf(run)} ${paint("bold", title.trimStart())}`,
      ...more,
      ...quote(summaryOf(run, report), MARGIN),
      ...(said ? quote(said, MARGIN) : []),
    ],
    fieldsOf(run, report).flatMap(renderField),
    block("Doubts", doubtsOf(run)),
    block("Earlier runs", run.earlier.map(earlierLine).join("\n")),
    block("Its report", fullReportOf(run)),
    block("The end of its log", log.join("\n")),
    ...run.questions.map(({ slice, question }) =>
      block(slice ? `It needs this for slice ${slice}` : "It needs this", question),
    ),
    run.next ? [`Next: ${paint("bold", run.next)}`] : [],
    renderUnchecked(report.unchecked),
  );
}
