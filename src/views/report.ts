// A period's totals, as text.
import { count, joined } from "../core/text.ts";
import { HOUR } from "../core/time.ts";
import type { Report, Totals } from "../generated/schemas.ts";
import { nightName } from "./changes.ts";
import { pad, quote, sections, wrap } from "./layout.ts";
import { renderUnchecked } from "./notes.ts";
import { duration, hoursFigure, money, tokenWords } from "./status-figures.ts";
import { paint } from "./style.ts";

const LABEL_WIDTH = 12;
export const MOST_CAUSES = 10;

/** With its year where that is not the report's own. */
export const nightWords = (night: string, { at }: Pick<Report, "at">): string =>
  night.slice(0, 4) === at.slice(0, 4) ? nightName(night) : `${nightName(night)} ${night.slice(0, 4)}`;

export const periodWords = (report: Report): string =>
  `${count(report.totals.runs, "run")} in ${count(report.nights.length, "night")} since ${nightWords(report.since, report)}`;

export const noRunsWords = (report: Report): string => `There are no runs since ${nightWords(report.since, report)}.`;

const spendingOf = ({ hours, tokens, dollars }: Totals): string[] => [
  ...(hours === undefined ? [] : [hours < 1 ? duration(hours * HOUR) : `${hoursFigure(hours)} hours`]),
  ...(tokens === undefined ? [] : [tokenWords(tokens)]),
  ...(dollars === undefined ? [] : [money(dollars)]),
];

const perMerge = ({ dollarsPerMerge }: Totals): string | undefined =>
  dollarsPerMerge ? `${money(dollarsPerMerge)} a merged PR` : undefined;

/** Says so where the cost leaves out runs that were not missed. */
const pricedWords = ({ priced, runs, missed }: Totals): string | undefined =>
  priced > 0 && priced < runs - missed ? `over the ${count(priced, "run")} with a price` : undefined;

export const costWords = (totals: Totals): string => joined(", ", [perMerge(totals), pricedWords(totals)]);

function pullWords({ merged, open, closed, unknown }: Totals): string {
  const known = merged + open + closed > 0 || unknown === 0;
  return joined(", ", [
    known && `${merged} merged, ${open} open, ${closed} closed unmerged`,
    unknown > 0 && `${unknown} not checked`,
  ]);
}

const line = (label: string, text: string): string[] => (text ? wrap(text, pad(label, LABEL_WIDTH)) : []);

function renderCauses({ causes }: Report): string[] {
  const width = String(causes[0]?.runs ?? 0).length;
  const rows = causes
    .slice(0, MOST_CAUSES)
    .map(({ state, cause, runs }) => `${String(runs).padStart(width)} ${pad(state, 6)}  ${cause}`);
  const rest = causes.length - MOST_CAUSES;
  const more = rest > 0 ? [`  and ${count(rest, "rarer cause")}`] : [];
  return rows.length === 0 ? [] : [paint("bold", "Why runs did not succeed"), ...quote(rows.join("\n"), "  "), ...more];
}

export function renderReport(report: Report): string[] {
  const { repo, totals, unchecked } = report;
  const { runs, halted, stuck, missed, doubtful, followUps } = totals;
  if (runs === 0) return wrap(noRunsWords(report));
  const spent = joined(": ", [spendingOf(totals).join(", "), costWords(totals)]);
  return sections(
    wrap(`${repo} · ${periodWords(report)}`).map((text) => paint("bold", text)),
    [
      ...line("PRs", pullWords(totals)),
      ...line("No success", `${halted} halted, ${stuck} stuck, ${missed} missed`),
      ...line("Doubts", doubtful > 0 ? `left by ${doubtful} of ${count(runs, "run")}` : ""),
      ...line("Follow-ups", `${followUps} of ${count(runs, "run")}`),
      ...line("Recorded", spent),
    ],
    renderCauses(report),
    renderUnchecked(unchecked),
  );
}
