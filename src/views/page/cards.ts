// A card for each run.
import { count, joined } from "../../core/text.ts";
import type { ShownRun } from "../../generated/schemas.ts";
import { STANDINGS } from "../../model/standing.ts";
import { nightWords } from "../report.ts";
import { type Moment, usageWithTokens } from "../status-figures.ts";
import { asSentence, CI, detailOf, fullReportOf, summaryOf } from "../status-words.ts";
import { type Html, html, link } from "./html.ts";

export const badgeOf = (run: ShownRun): Html =>
  html`<b class="badge" aria-hidden="true">${STANDINGS[run.standing].mark}</b>`;

export const anchorOf = (prd: string): string => `run-${prd.replace(/[^\p{L}\p{N}_-]/gu, "-")}`;

const CI_TONES: Record<string, string> = { passed: "good", failed: "bad", pending: "live" };

export function evidenceOf({ pr, checked, inspected, closed, partial, earlier }: ShownRun): Html[] {
  const fact = (text: string, tone = "quiet") => html`<span class="${tone}">${text}</span>`;
  return [
    checked && fact(`check passed on ${checked.slice(0, 7)}`, "good"),
    inspected && fact("inspected", "good"),
    pr?.state === "open" && fact(CI[pr.ci], CI_TONES[pr.ci]),
    closed.length > 0 && !partial && fact(count(closed.length, "slice")),
    earlier.length > 0 && fact(count(earlier.length, "earlier run")),
  ].flatMap((item) => item || []);
}

function linksOf({ prd, pr, branch, routine }: ShownRun): Html[] {
  const whose = html`<span class="unseen"> of ${prd}</span>`;
  const isPull = pr && pr.state !== "branch";
  return [
    pr && link(pr.url, [isPull ? `PR #${pr.number}` : "Branch", whose]),
    isPull && pr.state === "open" && pr.ci === "failed" && link(`${pr.url}/checks`, ["Checks", whose]),
    routine && link(routine, ["Routine", whose]),
    !pr && branch && html`<code>${branch}</code>`,
  ].flatMap((item) => item || []);
}

export const list = (kind: string, label: string, items: Html[]) =>
  items.length > 0 &&
  html`<ul class="${kind}" aria-label="${label}">${items.map((item) => html`<li>${item}</li>`)}</ul>`;

function renderQuestions({ questions }: ShownRun): Html[] {
  return questions.map(({ slice, question }) => {
    const about = questions.length > 1 && slice && html`<b>Slice ${slice}: </b>`;
    return html`<blockquote dir="auto">${about}${question}</blockquote>`;
  });
}

/** How many characters of a command fit on a line of the narrowest phone. */
const COMMAND_WIDTH = 28;

/** With no script, only a text field lets the keyboard select the command. */
export function commandOf({ prd, pr, next }: ShownRun): Html | undefined {
  if (!next) return undefined;
  // The page has a link to the PR, and a phone has no room for its URL.
  const command = pr?.number === undefined ? next : next.replace(pr.url, `${pr.number}`);
  const rows = Math.ceil(command.length / COMMAND_WIDTH);
  return html`<textarea class="next" rows="${rows}" readonly aria-label="Next command for ${prd}">${command}</textarea>`;
}

export function renderCard(run: ShownRun, moment: Moment): Html {
  const { prd, title, standing, night } = run;
  const id = anchorOf(prd);
  const said = joined(" ", [asSentence(summaryOf(run, moment)), detailOf({ ...run, doubts: [] })]);
  const report = fullReportOf(run);
  const used = [nightWords(night, moment), ...usageWithTokens(run)].join(" · ");
  const links = list("links", "Links", linksOf(run));
  return html`<article class="card ${STANDINGS[run.standing].tone}" id="${id}" data-standing="${standing}" aria-labelledby="${id}-title" tabindex="-1">
<h3 id="${id}-title"><span class="id">${prd}</span> <bdi>${title}</bdi></h3>
<p class="label">${badgeOf(run)} ${STANDINGS[standing].label}</p>
<p>${said}</p>
${renderQuestions(run)}
${run.doubts.map(({ message }) => html`<blockquote dir="auto">${message}</blockquote>`)}
${list("facts", "Evidence", evidenceOf(run))}
${report && html`<details><summary>Full report<span class="unseen"> of ${prd}</span></summary><pre dir="auto">${report}</pre></details>`}
${commandOf(run)}
<div class="foot">${links}<p>${used}</p></div>
</article>`;
}
