// What came of the runs and what they cost, night by night, as two charts and a table.
import { count } from "../../core/text.ts";
import { DAY } from "../../core/time.ts";
import type { PastRun, Report, Results } from "../../generated/schemas.ts";
import { addDays } from "../../model/night.ts";
import { nightName } from "../changes.ts";
import { figure, money } from "../status-figures.ts";
import { capitalised } from "../status-words.ts";
import { type Html, html, percent } from "./html.ts";

/** From the foot of a bar upwards. */
const KINDS: (keyof Results)[] = ["merged", "open", "closed", "halted", "missed", "other"];
/** As many as can be told apart on a phone. */
const BARS = { fewest: 7, most: 54 };
/** As many labels as fit under a chart on a phone. */
const MOST_LABELS = 4;

interface ChartBar {
  /** Its first night. */
  night: string;
  runs: PastRun[];
}

const runsWith = ({ runs }: ChartBar, kind: keyof Results): number =>
  runs.filter(({ result }) => result === kind).length;

/** The mean over the runs that have a price. */
function costOf({ runs }: ChartBar): number | undefined {
  const prices = runs.flatMap(({ dollars }) => dollars ?? []);
  return prices.length > 0 ? prices.reduce((sum, price) => sum + price) / prices.length : undefined;
}

/** A bar for each night, or for each week or several where the nights are too many. Idle ones leave a gap. */
function barsOf({ nights }: Report): { bars: ChartBar[]; days: number } {
  const last = nights.at(-1)?.night ?? "";
  const ageOf = (night: string) => Math.round((Date.parse(last) - Date.parse(night)) / DAY);
  const span = ageOf(nights[0]?.night ?? last) + 1 || 1;
  const days = span <= BARS.most ? 1 : 7 * Math.ceil(span / 7 / BARS.most);
  const length = Math.max(BARS.fewest, Math.ceil(span / days));
  const bars = Array.from(
    { length },
    (_, back): ChartBar => ({ night: addDays(last, 1 - (back + 1) * days), runs: [] }),
  );
  for (const { night, runs } of nights) bars[Math.floor(ageOf(night) / days)]?.runs.push(...runs);
  return { bars: bars.reverse(), days };
}

/** Such as "14 Jan". */
const dayOf = (night: string): string => nightName(night).slice("Thu ".length);

/** Bars of single nights are labelled with days, and longer ones with the months that begin among them. */
function renderAxis(bars: ChartBar[], days: number): Html[] {
  const startsMonth = ({ night }: ChartBar, index: number) => night.slice(0, 7) !== bars[index - 1]?.night.slice(0, 7);
  // A label stands to the right of its bar, so the last bars have no room for one.
  const candidates = bars.filter(
    (bar, index) => index < bars.length * 0.86 && (days === 1 || (index > 0 && startsMonth(bar, index))),
  );
  const step = Math.ceil(candidates.length / MOST_LABELS);
  return candidates
    .filter((_, index) => index % step === 0)
    .map((bar) => {
      const label = days === 1 ? dayOf(bar.night) : `${dayOf(bar.night).split(" ")[1]} ’${bar.night.slice(2, 4)}`;
      return html`<span style="left:${percent(bars.indexOf(bar), bars.length)}">${label}</span>`;
    });
}

export function renderCharts(report: Report): Html {
  const { bars, days } = barsOf(report);
  const kinds = KINDS.filter((kind) => bars.some((bar) => runsWith(bar, kind) > 0));
  const unit = days === 1 ? "night" : days === 7 ? "week" : count(days / 7, "week");
  const dateOf = ({ night }: ChartBar) => `${dayOf(night)}${days > 1 ? ` ${night.slice(0, 4)}` : ""}`;
  const hasCosts = bars.some((bar) => costOf(bar) !== undefined);

  /** `partsOf` gives a bar's parts from its foot upwards: the class, the size and the words of each. */
  function chart(caption: string, sign: string, partsOf: (bar: ChartBar) => [string, number, string][]): Html {
    const heights = bars.map((bar) => partsOf(bar).reduce((sum, [, size]) => sum + size, 0));
    const top = 2 * Math.ceil(Math.max(1, ...heights) / 2);
    const columns = bars.map((bar) => {
      const parts = partsOf(bar).filter(([, size]) => size > 0);
      const blocks = parts.map(([kind, size]) => html`<i class="${kind}" style="height:${percent(size, top)}"></i>`);
      return html`<span title="${dateOf(bar)}: ${parts.map(([, , words]) => words).join(", ") || "none"}">${blocks}</span>`;
    });
    return html`<h3>${caption}</h3>
<div class="chart" role="img" aria-label="${caption}, as a bar chart. The table below has its figures.">
<div class="scale">${[top, top / 2, 0].map((value) => html`<span>${sign}${figure(value)}</span>`)}</div>
<div class="bars">${columns}</div>
<div class="dates">${renderAxis(bars, days)}</div>
</div>`;
  }

  const results = chart(`What came of each ${unit}`, "", (bar) =>
    kinds.map((kind) => [kind, runsWith(bar, kind), `${runsWith(bar, kind)} ${kind}`]),
  );
  const costs = chart(`What a run cost, by ${unit}`, "$", (bar) => [
    ["cost", costOf(bar) ?? 0, money(costOf(bar) ?? 0)],
  ]);
  const rows = bars
    .filter(({ runs }) => runs.length > 0)
    .reverse()
    .map((bar) => {
      const cost = costOf(bar);
      const cells = [
        ...kinds.map((kind) => runsWith(bar, kind)),
        ...(hasCosts ? [cost === undefined ? "–" : money(cost)] : []),
      ];
      return html`<tr><th scope="row">${dateOf(bar)}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;
    });
  const headings = [days === 1 ? "Night" : "From", ...kinds.map(capitalised), ...(hasCosts ? ["A run"] : [])];
  return html`<div class="panel charts">
${results}
<ul class="legend" aria-hidden="true">${kinds.map((kind) => html`<li><i class="${kind}"></i>${capitalised(kind)}</li>`)}</ul>
${hasCosts && costs}
<details><summary>The figures as a table</summary>
<div class="scrolls" tabindex="0" role="group" aria-label="The figures"><table class="figures"><thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead><tbody>${rows}</tbody></table></div>
</details>
</div>`;
}
