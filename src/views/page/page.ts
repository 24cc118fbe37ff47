// The report as one file that needs no network and runs no script.
import { inZone } from "../../core/zone.ts";
import type { Report } from "../../generated/schemas.ts";
import { nightWords, noRunsWords, periodWords, perMerge } from "../report.ts";
import { money, tokenWords } from "../status-figures.ts";
import { scoreWords } from "../status-words.ts";
import { renderCard } from "./cards.ts";
import { renderChart } from "./chart.ts";
import { Html, html, percent } from "./html.ts";
import { STYLE } from "./style.ts";
import { renderNightLine } from "./timeline.ts";

/** Tells a page of afk's from any other file. */
export const GENERATOR = '<meta name="generator" content="afk report">';

function renderNight(report: Report, { runs }: NonNullable<Report["lastNight"]>): Html {
  return html`<section aria-labelledby="runs"><h2 id="runs" class="unseen">The runs of the night</h2>
${renderNightLine(runs, report)}
<div class="cards">${runs.map((run, index) => renderCard(run, index, report))}</div>
</section>`;
}

function renderTotals({ totals }: Report): Html {
  const { merged, open, closed, halted, stuck, missed, followUps, hours, tokens, dollars } = totals;
  const tiles: [string, string | number | undefined, (string | false)?][] = [
    ["PRs merged", merged, closed > 0 && `and ${closed} closed`],
    ["PRs open", open],
    ["Halted", halted, stuck > 0 && `and ${stuck} stuck`],
    ["Missed", missed],
    ["Follow-ups", followUps],
    ["Hours", hours?.toFixed(1)],
    ["Tokens", tokens === undefined ? undefined : tokenWords(tokens).split(" ")[0]],
    ["Cost", dollars === undefined ? undefined : money(dollars), perMerge(totals)],
  ];
  return html`<dl class="totals">${tiles.map(
    ([name, value, note]) =>
      value !== undefined &&
      html`<div class="panel"><dt>${name}</dt><dd>${value}${note && html` <small>${note}</small>`}</dd></div>`,
  )}</dl>`;
}

function renderCauses({ causes }: Report): Html | false {
  const most = causes[0]?.runs ?? 1;
  const rows = causes.map(
    ({ state, cause, runs }) =>
      html`<li><b>${runs}</b> <span>${state}: ${cause}</span><i class="${state === "missed" ? "missed" : "halted"}" style="width:${percent(runs, most)}"></i></li>`,
  );
  return rows.length > 0 && html`<div class="panel causes"><h3>Why runs did not succeed</h3><ul>${rows}</ul></div>`;
}

const renderPeriod = (report: Report): Html => html`<section aria-labelledby="nights">
<h2 id="nights">Do the nights pay?</h2>
<p class="lead">${periodWords(report)}</p>
${renderTotals(report)}
${renderChart(report)}
${renderCauses(report)}
</section>`;

export function renderPage(report: Report): string {
  const { repo, at, timezone, lastNight, totals, unchecked } = report;
  const heading = lastNight ? `Night of ${nightWords(lastNight.night, report)}` : "No runs";
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
${new Html(GENERATOR)}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${heading} · ${repo}</title>
<style>${new Html(STYLE)}</style>
</head>
<body>
<header>
<p class="repo">${repo}</p>
<h1>${heading}</h1>
<p class="lead">${lastNight ? scoreWords(lastNight.score) : noRunsWords(report)}</p>
</header>
<main>
${lastNight && renderNight(report, lastNight)}
${totals.runs > 0 && renderPeriod(report)}
</main>
<footer>
${unchecked.length > 0 && html`<p>Not checked: ${unchecked.join("; ")}.</p>`}
<p>Made by afk report on ${inZone(Date.parse(at), timezone).toFormat("ccc d LLL yyyy 'at' HH:mm")}. Times are those of ${timezone}. Hours, tokens and cost count only the runs that recorded them.</p>
</footer>
</body>
</html>
`.source;
}
