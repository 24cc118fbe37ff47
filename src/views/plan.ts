import type { Cancel, Change, Plan, TimetableRow } from "../generated/schemas.ts";
import { cancelSteps, signOf, stepsOf, timeOf } from "./changes.ts";
import { indent, linesOf, sections, separated, table, wrap } from "./layout.ts";
import { renderNotes, renderUnchecked, renderWarning } from "./notes.ts";
import { paint } from "./style.ts";
import { tagMix, workCells } from "./tags.ts";
import { renderTimeline } from "./timeline.ts";

const MARGIN = "  ";

const UNCHANGED = { kept: "booked", frozen: "frozen", teammate: "teammate", elsewhere: "elsewhere" };

const VERBS: Record<Change["action"], string> = {
  create: "schedule",
  move: "move",
  repair: "repair",
  cancel: "cancel",
};

/** Such as `Thu 14 Jan`. */
export const nightName = (night: string): string => new Date(night).toUTCString().slice(0, 11).replace(/, 0?/, " ");

function renderHeading({ repo, night, opens, closes, selection: { timezone } }: Plan): string[] {
  const window = `${timeOf(opens, timezone)}–${timeOf(closes, timezone)} ${timezone}`;
  return wrap(`${paint("bold", repo)} · night of ${nightName(night)} · ${window}`);
}

export const renderOverflow = ({ overflow }: Plan): string[] =>
  overflow.length === 0
    ? ["Overflow (not scheduled): none"]
    : wrap(overflow.join(", "), `${paint("yellow", "Overflow (not scheduled):")} `, MARGIN);

const cancelRow = ({ slot, prd, title }: Cancel, zone: string): string[] => [
  `${signOf("cancel")} ${timeOf(slot, zone)}`,
  paint("bold", prd),
  title,
];

function timetableRow({ status, slot, prd, title, verifyAfter }: TimetableRow, zone: string): string[] {
  const changes = status === "create" || status === "move" || status === "repair";
  return [
    `${changes ? signOf(status) : " "} ${timeOf(slot, zone)}`,
    paint("bold", prd),
    title,
    ...(changes ? workCells(verifyAfter) : [UNCHANGED[status], tagMix(verifyAfter)]),
  ];
}

function renderTimetable({ timetable, changes, selection: { timezone } }: Plan): string[] {
  const cancels = changes.filter((change) => change.action === "cancel");
  const rows = [
    ...timetable.map((row) => timetableRow(row, timezone)),
    ...cancels.map((cancel) => [...cancelRow(cancel, timezone), "cancel", ""]),
  ];
  return table(rows, 2, MARGIN);
}

function renderSteps(prd: string, steps: string[]): string[] {
  const first = MARGIN + paint("bold", prd) + MARGIN;
  // Under a long id there would be no room left.
  return wrap(steps.join("\n"), first, " ".repeat(Math.min(prd.length, 8) + 2 * MARGIN.length));
}

function renderSettings({ changes, selection: { model, connectors, claims } }: Plan): string[] {
  if (changes.every(({ action }) => action === "cancel")) return [];
  return renderNotes([
    ...(model ? [`The workers use the model ${model}.`] : []),
    ...(connectors === "keep" ? ["The routines keep the account's connectors."] : []),
    ...(claims === "ledger" ? ["claims: ledger is set, so a markdown booking makes no commit."] : []),
  ]);
}

function renderTotal({ changes, selection }: Plan, next: string | undefined): string[] {
  const totals = Object.entries(VERBS).flatMap(([action, verb]) => {
    const n = changes.filter((change) => change.action === action).length;
    return n === 0 ? [] : `${n} to ${verb}`;
  });
  if (totals.length > 0) return wrap(`${paint("bold", "Plan:")} ${totals.join(", ")}.${next ? ` Next: ${next}` : ""}`);
  const hint =
    selection.prds.length === 0
      ? ` ${selection.file} selects no PRD: list one under prds, or delete the # before it.`
      : "";
  return wrap(`No changes.${hint}`);
}

/** `next` is the command that carries the plan out. */
export function renderPlan(plan: Plan, { next }: { next?: string } = {}): string[] {
  const window = { opens: Date.parse(plan.opens), closes: Date.parse(plan.closes), timezone: plan.selection.timezone };
  const bars = plan.timetable.map(({ prd, slot }) => ({ prd, slot: Date.parse(slot) }));
  return sections(
    renderHeading(plan),
    renderTimetable(plan),
    plan.changes.flatMap((change) => renderSteps(change.prd, stepsOf(change, plan))),
    bars.length > 0 ? renderTimeline(window, bars) : [],
    plan.warnings.flatMap(({ prd, warning }) =>
      renderWarning(warning, `${paint("yellow", "Warning:")} ${prd}: `, MARGIN),
    ),
    [...renderNotes(plan.notes), ...renderSettings(plan), ...renderUnchecked(plan.unchecked)],
    [...renderOverflow(plan), ...renderTotal(plan, next)],
  );
}

export function renderCancels(cancels: Cancel[], zone: string): string[] {
  return sections(
    table(
      cancels.map((cancel) => cancelRow(cancel, zone)),
      2,
      MARGIN,
    ),
    cancels.flatMap((cancel) => renderSteps(cancel.prd, cancelSteps(cancel))),
  );
}

/** The prompts that are worth reading: a one-line prompt only names a skill. */
export function renderPrompts({ changes }: Plan): string[] {
  return separated(
    changes.flatMap((change) => {
      if (change.action !== "create") return [];
      const lines = linesOf(change.request.job_config.ccr.events[0]?.data.message.content ?? "");
      return lines.length > 1 ? [[paint("bold", `Prompt for ${change.prd}:`), ...indent(lines)]] : [];
    }),
  );
}
