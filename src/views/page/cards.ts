// A card for each run.
import { count, sentence } from "../../core/text.ts";
import type { Run, Standing } from "../../generated/schemas.ts";
import { type Moment, tokenWords, usageOf } from "../status-figures.ts";
import { CI, explanationOf, markOf, remarksOn, summaryOf } from "../status-words.ts";
import { type Html, html, link } from "./html.ts";

export const LABELS: Record<Standing, string> = {
  unattended: "Not running",
  question: "Question",
  halted: "Halted",
  stuck: "Stuck",
  conflict: "Conflict",
  "red-ci": "CI failed",
  review: "Review",
  answered: "Answered",
  partial: "Partial",
  "no-pr": "No PR",
  verify: "Check by hand",
  unverified: "Unverified",
  behind: "Waits its turn",
  missed: "Missed",
  ready: "Ready to merge",
  "ci-pending": "CI is running",
  paused: "Paused",
  late: "Late",
  running: "Running",
  booked: "Booked",
  merged: "Merged",
  closed: "Closed",
  settled: "Dealt with",
  unknown: "Unknown",
};

export const anchorOf = (index: number): string => `run-${index + 1}`;

const asSentence = (text: string): string => sentence(text.replace(/^[a-z]/, (first) => first.toUpperCase()));

function evidenceOf(run: Run): string[] {
  const { pr, checked, closed, partial, tokens, earlier } = run;
  return [
    closed.length > 0 && !partial && count(closed.length, "slice"),
    checked && `check passed on ${checked.slice(0, 7)}`,
    pr?.state === "open" && CI[pr.ci],
    ...usageOf(run),
    tokens !== undefined && tokenWords(tokens),
    earlier.length > 0 && count(earlier.length, "earlier run"),
  ].flatMap((fact) => fact || []);
}

function linksOf({ prd, pr, branch, routine }: Run): Html[] {
  const whose = html`<span class="unseen"> of ${prd}</span>`;
  const isPull = pr && pr.state !== "branch";
  return [
    pr && link(pr.url, [isPull ? `Pull request #${pr.number}` : "Branch", whose]),
    isPull && pr.state === "open" && pr.ci === "failed" && link(`${pr.url}/checks`, ["Checks", whose]),
    routine && link(routine, ["Routine", whose]),
    !pr && branch && html`<code>${branch}</code>`,
  ].flatMap((item) => item || []);
}

const list = (kind: string, label: string, items: (Html | string)[]) =>
  items.length > 0 &&
  html`<ul class="${kind}" aria-label="${label}">${items.map((item) => html`<li>${item}</li>`)}</ul>`;

export function renderCard(run: Run, index: number, moment: Moment): Html {
  const { mark, tone } = markOf(run);
  const { prd, title, standing, questions, question = "", pr } = run;
  // The card has a link to the PR, and a phone has no room for its URL.
  const next = pr?.number === undefined ? run.next : run.next?.replace(pr.url, `${pr.number}`);
  const rca = run.rca?.trim().includes("\n") || !(question && run.rca?.includes(question)) ? run.rca : undefined;
  const id = anchorOf(index);
  const said = [explanationOf(run), ...remarksOn(run)].flatMap((text) => (text ? sentence(text) : []));
  return html`<article class="card ${tone}" id="${id}" aria-labelledby="${id}-title" tabindex="-1">
<h3 id="${id}-title"><span class="id">${prd}</span> <bdi>${title}</bdi></h3>
<p class="label"><span aria-hidden="true">${mark}</span> ${LABELS[standing]}</p>
${standing !== "ready" && html`<p>${[asSentence(summaryOf(run, moment)), ...said].join(" ")}</p>`}
${standing === "ready" && said.length > 0 && html`<p>${said.join(" ")}</p>`}
${questions.map(({ slice, question }) => html`<blockquote dir="auto">${questions.length > 1 && slice && html`<b>Slice ${slice}: </b>`}${question}</blockquote>`)}
${list("facts", "Evidence", evidenceOf(run))}
${next && html`<p class="next"><span class="unseen">Next command: </span><code>${next}</code></p>`}
${rca && html`<details><summary>Full report<span class="unseen"> of ${prd}</span></summary><pre dir="auto">${rca}</pre></details>`}
${list("links", "Links", linksOf(run))}
</article>`;
}
