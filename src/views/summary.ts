import { allDone } from "../apply/outcomes.ts";
import { groupBy } from "../core/group.ts";
import type { ApplyRecord, Outcome, Plan } from "../generated/schemas.ts";
import { rulesFor } from "../runners/index.ts";
import { timeOf } from "./changes.ts";
import { renderCommand } from "./diagnostics.ts";
import { detailedRows, sections, wrap } from "./layout.ts";
import { paint } from "./style.ts";

const MARGIN = "    ";

const DONE: Record<Outcome["action"], string> = {
  create: "scheduled",
  move: "moved",
  repair: "repaired",
  cancel: "cancelled",
  release: "released",
  import: "imported",
  reconcile: "reconciled",
  answer: "answered",
};

const wordFor = ({ action, result }: Outcome): string => (result === "done" ? DONE[action] : result);

const isBooked = ({ action, result }: Outcome): boolean =>
  result === "done" && ["create", "move", "repair", "import"].includes(action);

function cellsOf(outcome: Outcome, zone: string): string[] {
  const { result, slot, prd, title, action } = outcome;
  const mark = result === "done" ? paint("green", "✓") : paint("red", result === "failed" ? "✗" : "-");
  const word = result === "done" ? wordFor(outcome) : `${action} ${result}`;
  return [slot ? `  ${mark} ${timeOf(slot, zone)}` : `  ${mark}`, paint("bold", prd), title, word];
}

function renderDetails(outcome: Outcome): string[] {
  const { trigger, error, notes, result } = outcome;
  const url = trigger && (isBooked(outcome) || result !== "done") ? rulesFor(trigger).url(trigger) : undefined;
  return [
    ...(url && !notes.some((note) => note.includes(url)) ? [MARGIN + url] : []),
    ...[...(error ? [error.summary] : []), ...notes].flatMap((line) => wrap(line, MARGIN)),
  ];
}

/** What went well first, so that failures are the last thing on the screen. */
export function renderOutcomes(outcomes: Outcome[], zone: string): string[] {
  const ordered = outcomes.toSorted((a, b) => Number(a.result !== "done") - Number(b.result !== "done"));
  const rows = ordered.map((outcome) => ({ cells: cellsOf(outcome, zone), beneath: renderDetails(outcome) }));
  return detailedRows(rows, 2).flat();
}

function renderTotal(outcomes: Outcome[]): string[] {
  const totals = [...groupBy(outcomes, wordFor)].map(([word, { length }]) => `${length} ${word}`).join(", ");
  if (allDone(outcomes)) return wrap(`${paint("green", "Applied:")} ${totals || "no changes"}.`);
  return wrap(`${paint("red", "Not all applied:")} ${totals}. To try the rest again: afk apply`);
}

const renderLeftOver = ({ overflow }: Plan): string[] =>
  overflow.length === 0 ? [] : wrap(`Overflow, which the next afk init selects: ${overflow.join(", ")}`);

interface RecordHints {
  recordFile?: string;
  /** Commits and pushes the selection file and the record. */
  auditCommand?: string;
}

export function renderSummary({ plan, outcomes }: ApplyRecord, { recordFile, auditCommand }: RecordHints): string[] {
  const changed = new Set(outcomes.map(({ prd }) => prd));
  const hasRuns =
    outcomes.some(isBooked) || plan.timetable.some(({ prd, status }) => status !== "elsewhere" && !changed.has(prd));
  const push = "Push the claims now, or the morning's pull diverges:";
  // The empty line parts the summary from the plan or the question above it.
  return [
    "",
    ...sections(
      renderOutcomes(outcomes, plan.selection.timezone),
      [...renderTotal(outcomes), ...renderLeftOver(plan), ...(recordFile ? [`Record: ${recordFile}`] : [])],
      auditCommand ? [...wrap(push), ...renderCommand(auditCommand)] : [],
      hasRuns ? [`In the morning: ${paint("cyan", "afk status")}`] : [],
    ),
  ];
}
