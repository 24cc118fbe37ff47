// Whether the nights pay: the period's totals, its chart, and why runs did not succeed.
import type { Report, Totals } from "../../generated/schemas.ts";
import { costWords, MOST_CAUSES, periodWords } from "../report.ts";
import { figure, hoursFigure, money, tokensFigure } from "../status-figures.ts";
import { capitalised } from "../status-words.ts";
import { renderCharts } from "./chart.ts";
import { type Html, html, percent } from "./html.ts";

const tile = (name: string, value: string, note?: string | false): Html =>
  html`<div><dt>${name}</dt><dd>${value}${note && html` <small>${note}</small>`}</dd></div>`;

function renderTotals(totals: Totals): Html {
  const { runs, merged, open, closed, unknown, halted, stuck, missed, followUps, hours, tokens, dollars } = totals;
  const share = (part: number) => part > 0 && `${Math.max(1, Math.round((100 * part) / runs))}% of runs`;
  const rest = [unknown > 0 && `${figure(unknown)} not checked`, closed > 0 && `${figure(closed)} closed unmerged`];
  // With no PR read at all, a 0 would claim that none is merged.
  const pulls = (n: number) => (unknown > 0 && merged + open + closed === 0 ? "?" : figure(n));
  return html`<dl class="panel totals">${[
    tile("PRs merged", pulls(merged), rest.find(Boolean)),
    dollars !== undefined && tile("Cost", money(dollars), costWords(totals)),
    tile("PRs open", pulls(open)),
    tile("Follow-ups", figure(followUps), share(followUps)),
    tile(stuck > 0 ? "Halted or stuck" : "Halted", figure(halted + stuck), share(halted + stuck)),
    tile("Missed", figure(missed), share(missed)),
    hours !== undefined && tile("Hours", hoursFigure(hours)),
    tokens !== undefined && tile("Tokens", tokensFigure(tokens)),
  ]}</dl>`;
}

function renderCauses({ causes }: Report): Html | false {
  const most = causes[0]?.runs ?? 1;
  const rows = causes.slice(0, MOST_CAUSES).map(({ state, cause, runs }) => {
    const bar = html`<i class="${state === "missed" ? "missed" : "halted"}" style="width:${percent(runs, most)}"></i>`;
    return html`<li><span>${capitalised(cause)}</span> <span><b>${runs}</b> ${state}</span>${bar}</li>`;
  });
  return rows.length > 0 && html`<div class="panel causes"><h3>Why runs did not succeed</h3><ul>${rows}</ul></div>`;
}

export const renderPeriod = (report: Report): Html => html`<section aria-labelledby="nights">
<h2 id="nights">Do the nights pay?</h2>
<p class="lead">${periodWords(report)}</p>
${renderTotals(report.totals)}
${renderCharts(report)}
${renderCauses(report)}
</section>`;
