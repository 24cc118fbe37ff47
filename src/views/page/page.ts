// The report as one file that needs no network and runs no script.
import { inZone } from "../../core/zone.ts";
import type { Report } from "../../generated/schemas.ts";
import { nightWords, noRunsWords } from "../report.ts";
import { scoreWords } from "../status-marks.ts";
import { renderCard } from "./cards.ts";
import { Html, html } from "./html.ts";
import { renderPeriod } from "./period.ts";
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
