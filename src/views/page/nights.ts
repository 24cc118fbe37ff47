// Every run of the period by name, night by night.
import { count, joined } from "../../core/text.ts";
import { HOUR } from "../../core/time.ts";
import type { PastRun, Report } from "../../generated/schemas.ts";
import { nightWords } from "../report.ts";
import { duration, money } from "../status-figures.ts";
import { capitalised } from "../status-words.ts";
import { type Html, html, link } from "./html.ts";

function resultOf({ state, result, cause, pr }: PastRun): string {
  if (cause) return `${capitalised(state)}: ${cause}`;
  if (result !== "other") return capitalised(result);
  if (state === "done") return pr ? "PR not checked" : "Done, with no PR";
  return capitalised(state);
}

function renderRun(run: PastRun): Html {
  const { prd, title, result, pr, checked, inspected, doubts, hours, dollars } = run;
  const facts = [
    resultOf(run),
    checked && "checked",
    inspected && "inspected",
    doubts.length > 0 && `left in doubt (${doubts.join(", ")})`,
    hours !== undefined && duration(hours * HOUR),
    dollars !== undefined && money(dollars),
  ];
  return html`<li><i class="${result}"></i><span><span class="id">${prd}</span> <bdi>${title}</bdi>
<small>${joined(" · ", facts)}</small></span>${pr && link(pr.url, `#${pr.number}`)}</li>`;
}

/** The newest night comes first, and is open. */
export function renderNights(report: Report): Html {
  const nights = report.nights.toReversed().map(({ night, totals, runs }, index) => {
    const cost = totals.dollars !== undefined && ` · ${money(totals.dollars)}`;
    return html`<details${index === 0 && html` open`}><summary>${nightWords(night, report)} · ${count(runs.length, "run")}${cost}</summary>
<ul>${runs.map(renderRun)}</ul></details>`;
  });
  return html`<section aria-labelledby="every-run"><h2 id="every-run">Every run</h2>
<div class="panel nights">${nights}</div>
</section>`;
}
