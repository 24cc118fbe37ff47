// The list that `afk status` has: first what to merge, then the rest, most urgent first.
import type { Report, Score, ShownRun } from "../../generated/schemas.ts";
import { needsNothing, STANDINGS } from "../../model/standing.ts";
import { detailOf, summaryOf, togetherWords } from "../status-words.ts";
import { anchorOf, badgeOf, commandOf, evidenceOf, list, renderCard } from "./cards.ts";
import { type Html, html, link } from "./html.ts";

const MARK_WORDS = {
  "✓": "ready to merge",
  "?": "asks you",
  "✗": "failed",
  "!": "needs a look",
  "·": "missed",
  ">": "under way",
  "…": "booked or unknown",
  "=": "needs nothing",
};

export const openRuns = ({ toDo }: Report): ShownRun[] => toDo.runs.filter((run) => !needsNothing(run));

export function scoreOf(runs: ShownRun[]): Partial<Score> {
  const score: Partial<Score> = {};
  for (const { standing } of runs) score[STANDINGS[standing].score] = (score[STANDINGS[standing].score] ?? 0) + 1;
  return score;
}

/** A PR that waits for another gets no merge command, since it may need a new run once the other is merged. */
function renderMerge(run: ShownRun, report: Report): Html {
  const { prd, title, pr, standing } = run;
  const isReady = standing === "ready";
  const said = [!isReady && `${summaryOf(run, report)}.`, detailOf(run)].filter(Boolean).join(" ");
  return html`<li class="${STANDINGS[standing].tone}" id="${anchorOf(prd)}" data-standing="${standing}" tabindex="-1">
<h3>${badgeOf(run)}<span class="unseen">${STANDINGS[standing].label}: </span> ${pr && link(pr.url, `#${pr.number}`)} <span class="id">${prd}</span> <bdi>${title}</bdi></h3>
${list("facts", "Evidence", evidenceOf(run))}
${said && html`<p>${said}</p>`}
${isReady && commandOf(run)}
</li>`;
}

function renderLegend(runs: ShownRun[]): Html {
  const items = Object.entries(MARK_WORDS).flatMap(([mark, words]) => {
    const run = runs.find(({ standing }) => STANDINGS[standing].mark === mark);
    return run ? html`<li class="${STANDINGS[run.standing].tone}">${badgeOf(run)} ${words}</li>` : [];
  });
  return html`<ul class="legend marks" aria-label="What the marks mean">${items}</ul>`;
}

export function renderToDo(report: Report): Html {
  const runs = openRuns(report);
  const merges = report.toDo.mergeOrder.flatMap((id) => runs.find(({ prd }) => prd === id) ?? []);
  const others = runs.filter((run) => !merges.includes(run));
  const together = togetherWords(runs);
  const toMerge = html`<section aria-labelledby="merge"><h2 id="merge">Merge${merges.length > 1 && " in this order"}</h2>
<ol class="panel merges">${merges.map((run) => renderMerge(run, report))}</ol>${together && html`<p>${together}</p>`}</section>`;
  const rest = html`<section aria-labelledby="rest"><h2 id="rest">${merges.length > 0 ? "The rest" : "Runs"}, most urgent first</h2>
<div class="cards">${others.map((run) => renderCard(run, report))}</div></section>`;
  const marked = [...runs, ...(report.lastNight?.runs ?? [])];
  return html`${merges.length > 0 && toMerge}${others.length > 0 && rest}${marked.length > 0 && renderLegend(marked)}`;
}
