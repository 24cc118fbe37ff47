import { allowsTrackerClaims } from "../claims/index.ts";
import type { Cancel, Change, Plan, TimetableRow } from "../generated/schemas.ts";
import { windowsOf } from "../model/night.ts";
import { RUNNERS } from "../runners/index.ts";
import { allowancesOf, nightName, signOf, stepsOf, timeOf } from "./changes.ts";
import { renderDiagnostics } from "./diagnostics.ts";
import { sections, separated, table, wrap } from "./layout.ts";
import { renderNotes, renderTerms, renderUnchecked, renderWarning } from "./notes.ts";
import { paint } from "./style.ts";
import { workCells } from "./tags.ts";
import { renderTimeline } from "./timeline.ts";

const MARGIN = "  ";

const UNCHANGED = { kept: "booked", frozen: "frozen", teammate: "teammate", elsewhere: "elsewhere" };

const VERBS: Record<Change["action"], string> = {
  create: "schedule",
  move: "move",
  repair: "repair",
  cancel: "cancel",
};

function renderHeading({ repo, night, opens, closes, selection: { timezone, nights = 1 } }: Plan): string[] {
  const which = nights === 1 ? `night of ${nightName(night)}` : `${nights} nights from ${nightName(night)}`;
  return wrap(`${paint("bold", repo)} · ${which} · ${timeOf(opens, timezone)}–${timeOf(closes, timezone)} ${timezone}`);
}

const renderOverflow = ({ overflow }: Plan): string[] =>
  overflow.length === 0 ? [] : wrap(overflow.join(", "), `${paint("yellow", "Overflow (not scheduled):")} `, MARGIN);

/** A row of the timetable, or a booking that leaves it. */
function cellsOf(row: TimetableRow | Cancel, zone: string): string[] {
  const cells = (sign: string, rest: string[]) => [
    `${sign} ${timeOf(row.slot, zone)}`,
    paint("bold", row.prd),
    row.title,
    ...rest,
  ];
  if ("action" in row) return cells(signOf("cancel"), ["cancel", ""]);
  const { status, verifyAfter, todo } = row;
  const changes = status === "create" || status === "move" || status === "repair";
  return changes ? cells(signOf(status), workCells(verifyAfter, todo)) : cells(" ", [UNCHANGED[status], ""]);
}

/** One night gets a timeline under its rows. Several get a heading each. */
function renderTimetable({ timetable, changes, selection }: Plan): string[] {
  const all = [...timetable, ...changes.filter((change) => change.action === "cancel")];
  const cells = all.map((row) => cellsOf(row, selection.timezone));
  const rows = table(cells, 2, MARGIN);
  const [first, ...later] = windowsOf(selection);
  if (first && later.length === 0) {
    const bars = timetable.map(({ prd, slot }) => ({ prd, slot: Date.parse(slot) }));
    return sections(rows, bars.length > 0 ? renderTimeline(first.window, bars) : []);
  }
  const nights = all.map(({ night }) => night ?? selection.night);
  return separated(
    [...new Set(nights)]
      .sort()
      .map((night) => [paint("bold", nightName(night)), ...rows.filter((_, at) => nights[at] === night)]),
  );
}

function renderSteps({ changes, timetable, selection }: Plan): string[] {
  const { timezone, wishes = {}, runner } = selection;
  const particular = changes.flatMap((change) => {
    const { prd, action } = change;
    const { model, note, ...allowed } = action === "cancel" ? {} : (wishes[prd] ?? {});
    const after = action === "cancel" ? undefined : timetable.find((row) => row.prd === prd)?.after;
    const steps = [
      ...stepsOf(change, timezone),
      ...(after ? [`start from the branch of ${after}`] : []),
      ...(model ? [`use the model ${model}`] : []),
      ...(note ? [`pass on your note: ${note}`] : []),
      ...(RUNNERS[runner].traits.ownRun ? allowancesOf(allowed) : []),
    ];
    // Under a long id there would be no room left.
    const rest = " ".repeat(Math.min(prd.length, 8) + 2 * MARGIN.length);
    return steps.length > 0 ? wrap(steps.join("\n"), MARGIN + paint("bold", prd) + MARGIN, rest) : [];
  });
  if (!changes.some(({ action }) => action === "create")) return particular;
  const claim = allowsTrackerClaims(selection) ? ", a claim in the tracker" : "";
  return [
    ...particular,
    ...wrap(`Each + gets a ${RUNNERS[runner].rules.noun}${claim} and an entry on the afk-runs branch.`),
  ];
}

function settingNotes({ changes, selection: { model, connectors, runner } }: Plan): string[] {
  if (changes.every(({ action }) => action === "cancel")) return [];
  return [
    ...(model ? [`The workers use the model ${model}.`] : []),
    ...(connectors === "keep" && !RUNNERS[runner].traits.ownRun ? ["The routines keep the account's connectors."] : []),
  ];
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
  return sections(
    renderHeading(plan),
    renderTimetable(plan),
    [
      ...renderSteps(plan),
      ...renderTerms(plan.terms),
      ...renderNotes([...plan.notes, ...settingNotes(plan)]),
      ...renderUnchecked(plan.unchecked),
    ],
    plan.warnings.flatMap(({ prd, warning }) =>
      renderWarning(warning, `${paint("yellow", "Warning:")} ${prd}: `, MARGIN),
    ),
    renderDiagnostics(plan.cautions, "warning"),
    [...renderOverflow(plan), ...renderTotal(plan, next)],
  );
}
