// The report as one file that needs no network and runs no script.
import { inZone } from "../../core/zone.ts";
import type { Report } from "../../generated/schemas.ts";
import { nightWords, noRunsWords } from "../report.ts";
import { scoreWords } from "../status-marks.ts";
import { Html, html } from "./html.ts";
import { renderNights } from "./nights.ts";
import { renderPeriod } from "./period.ts";
import { STYLE } from "./style.ts";
import { renderNightLine } from "./timeline.ts";
import { openRuns, renderToDo, scoreOf } from "./to-do.ts";

/** Tells a page of afk's from any other file. */
export const GENERATOR = '<meta name="generator" content="afk report">';

function renderLastNight(report: Report, { night, score, runs }: NonNullable<Report["lastNight"]>): Html {
  return html`<section aria-labelledby="night"><h2 id="night">Night of ${nightWords(night, report)}</h2>
<p class="lead">${scoreWords(score)}</p>
${renderNightLine(runs, openRuns(report), report)}
</section>`;
}

export function renderPage(report: Report): string {
  const { repo, at, timezone, lastNight, totals, unchecked } = report;
  const heading = scoreWords(scoreOf(openRuns(report))) || "Nothing waits for you";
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
<h1>${heading.split(/(?<=, )/).map((phrase) => html`<span>${phrase}</span>`)}</h1>
${unchecked.length > 0 && html`<p class="note">Not checked: ${unchecked.join("; ")}.</p>`}
</header>
<main>
${renderToDo(report)}
${lastNight && renderLastNight(report, lastNight)}
${totals.runs > 0 ? [renderPeriod(report), renderNights(report)] : html`<p class="lead">${noRunsWords(report)}</p>`}
</main>
<footer>
<p>Made by afk report on ${inZone(Date.parse(at), timezone).toFormat("ccc d LLL yyyy 'at' HH:mm")}. Times are those of ${timezone}. Hours, tokens and cost count only the runs that recorded them.</p>
</footer>
</body>
</html>
`.source;
}
