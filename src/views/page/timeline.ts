// The night as a row for each run, against the local clock.
import { DAY, HOUR } from "../../core/time.ts";
import { inZone, localTime } from "../../core/zone.ts";
import type { ShownRun } from "../../generated/schemas.ts";
import { SPACING } from "../../model/slots.ts";
import { STANDINGS } from "../../model/standing.ts";
import type { Moment } from "../status-figures.ts";
import { anchorOf, badgeOf } from "./cards.ts";
import { type Html, html, percent } from "./html.ts";

/** As many times as fit side by side on a phone. */
const MOST_TICKS = 5;

interface RunSpan {
  run: ShownRun;
  from: number;
  /** Undefined where the run recorded no end, and then its slot is drawn in outline. */
  to?: number;
}

function spansOf(runs: ShownRun[], now: number): RunSpan[] {
  return runs
    .flatMap((run) => {
      const from = Date.parse(run.startedAt ?? run.slot ?? "");
      const to = run.state === "running" ? now : Date.parse(run.endedAt ?? "");
      return Number.isNaN(from) ? [] : { run, from, to: to >= from && to - from < DAY ? to : undefined };
    })
    .sort((a, b) => a.from - b.from);
}

/** A run with no recorded end is drawn until a little before the next slot. */
const endOf = ({ from, to }: RunSpan): number => to ?? from + SPACING - HOUR / 4;

/** The title stands beside the bar, on the side that has more room. */
function renderRow(span: RunSpan, opens: number, length: number, timezone: string, listed: ShownRun[]): Html {
  const { run, from, to } = span;
  const hasCard = listed.some(({ prd }) => prd === run.prd);
  const times = [from, ...(to === undefined ? [] : [to])].map((time) => localTime(time, timezone)).join(" to ");
  const [before, after] = [from - opens, opens + length - endOf(span)];
  const bar = `left:${percent(before, length)};right:${percent(after, length)}`;
  const beside =
    before > after ? `right:${percent(length - before, length)}` : `left:${percent(length - after, length)}`;
  return html`<li class="${STANDINGS[run.standing].tone}"><a${hasCard && html` href="#${anchorOf(run.prd)}"`} title="${times}">
<span class="who">${badgeOf(run)} ${run.prd}</span>
<span class="track"><i class="${to === undefined ? "slot" : "ran"}" style="${bar}"></i>
<span style="${beside};max-width:${percent(Math.max(before, after), length)}"><bdi>${run.title}</bdi></span></span>
<span class="unseen">, ${times}, ${STANDINGS[run.standing].label}</span>
</a></li>`;
}

/** The row of a PRD that is among the `listed` links to its card. */
export function renderNightLine(runs: ShownRun[], listed: ShownRun[], { at, timezone }: Moment): Html | undefined {
  const spans = spansOf(runs, Date.parse(at));
  const opens = spans[0] && inZone(spans[0].from, timezone).startOf("hour").toMillis();
  if (opens === undefined) return undefined;
  const hours = Math.max(1, (Math.max(...spans.map(endOf)) - opens) / HOUR);
  const step = Math.ceil(hours / (MOST_TICKS - 1));
  const steps = Math.ceil(hours / step);
  const length = steps * step * HOUR;

  const ticks = Array.from({ length: steps + 1 }, (_, tick) => localTime(opens + tick * step * HOUR, timezone));
  const rows = spans.map((span) => renderRow(span, opens, length, timezone, listed));
  return html`<nav class="panel timeline" aria-label="Timeline of the night" style="--steps:${steps}">
<div class="ticks" aria-hidden="true">${ticks.map((tick) => html`<span>${tick}</span>`)}</div>
<ol>${rows}</ol>
${spans.some(({ to }) => to === undefined) && html`<p class="note">An outline is a slot with no recorded end.</p>`}
</nav>`;
}
