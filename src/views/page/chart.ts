// What came of the runs, night by night, as a chart and as a table.
import { count } from "../../core/text.ts";
import { DAY } from "../../core/time.ts";
import type { Report, Results } from "../../generated/schemas.ts";
import { addDays } from "../../model/night.ts";
import { nightName } from "../changes.ts";
import { type Html, html, percent } from "./html.ts";

/** From the foot of a bar upwards. */
const KINDS: [keyof Results, string][] = [
  ["merged", "Merged"],
  ["open", "Open"],
  ["closed", "Closed"],
  ["halted", "Halted"],
  ["missed", "Missed"],
  ["other", "Other"],
];
/** As many as can be told apart on a phone. */
const BARS = { fewest: 7, most: 54 };

interface Bar {
  night: string;
  results: Results[];
}

const sumOf = ({ results }: Bar, kind?: keyof Results): number =>
  results.flatMap((each) => (kind ? each[kind] : Object.values(each))).reduce((sum, runs) => sum + runs, 0);

/** A bar for each night, or for each week or several where the nights are too many. Idle ones leave a gap. */
function barsOf({ nights }: Report): { bars: Bar[]; days: number } {
  const last = nights.at(-1)?.night ?? "";
  const ageOf = (night: string) => Math.round((Date.parse(last) - Date.parse(night)) / DAY);
  const span = ageOf(nights[0]?.night ?? last) + 1 || 1;
  const days = span <= BARS.most ? 1 : 7 * Math.ceil(span / 7 / BARS.most);
  const length = Math.max(BARS.fewest, Math.ceil(span / days));
  const bars = Array.from({ length }, (_, back): Bar => ({ night: addDays(last, 1 - (back + 1) * days), results: [] }));
  for (const { night, results } of nights) bars[Math.floor(ageOf(night) / days)]?.results.push(results);
  return { bars: bars.reverse(), days };
}

export function renderChart(report: Report): Html {
  const { bars, days } = barsOf(report);
  const top = 2 * Math.ceil(Math.max(1, ...bars.map((bar) => sumOf(bar))) / 2);
  const kinds = KINDS.filter(([kind]) => bars.some((bar) => sumOf(bar, kind) > 0));
  const unit = days === 1 ? "night" : days === 7 ? "week" : count(days / 7, "week");
  const dateOf = (night = "") => `${nightName(night).slice("Thu ".length)}${days > 1 ? ` ${night.slice(0, 4)}` : ""}`;
  const wordsOf = (bar: Bar) => kinds.flatMap(([kind]) => (sumOf(bar, kind) > 0 ? `${sumOf(bar, kind)} ${kind}` : []));
  const columns = bars.map((bar) => {
    const parts = kinds.map(
      ([kind]) =>
        sumOf(bar, kind) > 0 && html`<i class="${kind}" style="height:${percent(sumOf(bar, kind), top)}"></i>`,
    );
    return html`<span title="${dateOf(bar.night)}: ${wordsOf(bar).join(", ") || "no runs"}">${parts}</span>`;
  });
  const dates = [bars[0], bars[Math.floor(bars.length / 2)], report.nights.at(-1)].map((each) => dateOf(each?.night));
  const rows = bars
    .filter((bar) => sumOf(bar) > 0)
    .reverse()
    .map(
      (bar) =>
        html`<tr><th scope="row">${dateOf(bar.night)}</th>${kinds.map(([kind]) => html`<td>${sumOf(bar, kind)}</td>`)}</tr>`,
    );
  return html`<figure class="panel">
<figcaption>What came of each ${unit}</figcaption>
<div class="chart" role="img" aria-label="A bar chart of the runs each ${unit}. The table below has its figures.">
<div class="scale"><span>${top}</span><span>${top / 2}</span><span>0</span></div>
<div class="bars">${columns}</div>
<div class="dates">${dates.map((date) => html`<span>${date}</span>`)}</div>
</div>
<ul class="legend" aria-hidden="true">${kinds.map(([kind, label]) => html`<li><i class="${kind}"></i>${label}</li>`)}</ul>
<details><summary>The figures as a table</summary>
<table class="figures"><thead><tr><th scope="col">${days === 1 ? "Night" : "From"}</th>${kinds.map(([, label]) => html`<th scope="col">${label}</th>`)}</tr></thead><tbody>${rows}</tbody></table>
</details>
</figure>`;
}
