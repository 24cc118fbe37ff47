// What `afk check` found.
import { joined, sentence } from "../core/text.ts";
import type { CheckReport } from "../generated/schemas.ts";
import { runAgainCommand } from "../model/doubt.ts";
import { detailedRows, quote, sections, wrap } from "./layout.ts";
import { spentWords } from "./status-figures.ts";
import { numbersOf } from "./status-words.ts";
import { paint, type Style } from "./style.ts";

type CheckedPull = CheckReport["prs"][number];
const MARGIN = "    ";

const rivalsOf = ({ clashes }: CheckedPull, { prs }: CheckReport): string =>
  numbersOf(prs.filter(({ prd }) => clashes.includes(prd)).map(({ number }) => number));

function verdictOf(pull: CheckedPull, report: CheckReport): [Style, sign: string, words: string] {
  const { result, doubts, inspected } = pull;
  if (result === "clashes") return ["red", "✗", `clashes with ${rivalsOf(pull, report)}`];
  if (result === "fails") return ["red", "✗", `fails on ${report.base.branch}`];
  if (result === "unchecked") return ["dim", "·", "builds on one that does not pass"];
  if (doubts.length > 0) return ["yellow", "!", "passes, with doubts"];
  return ["green", "✓", inspected ? "passes, inspected" : "passes"];
}

function detailsOf(pull: CheckedPull, report: CheckReport): string[] {
  const { prd, result, why, doubts } = pull;
  const again = paint("bold", runAgainCommand(prd, doubts));
  const next = result === "clashes" ? `Once ${rivalsOf(pull, report)} is merged: ${again}` : again;
  const said = [...(why ? [sentence(why)] : []), ...doubts.map(({ message }) => message)];
  return said.length > 0 ? [...said.flatMap((line) => quote(line, MARGIN)), MARGIN + next] : [];
}

/** One line, also for `notify`. */
export function jointSummary({ base, prs }: CheckReport): string {
  if (base.failure !== undefined)
    return `${base.branch} fails by itself, so no PR could be checked. ${sentence(base.failure)}`;
  if (prs.length === 0) return "No run has left an open PR.";
  const numbers = (result: CheckedPull["result"]) =>
    prs.filter((pr) => pr.result === result).map(({ number }) => number);
  const [passing, failing] = [numbers("passes"), [...numbers("clashes"), ...numbers("fails")]];
  const parts = [
    passing.length > 0 && `${numbersOf(passing)} ${passing.length > 1 ? "pass together" : "passes"} on ${base.branch}.`,
    failing.length > 0 && `${numbersOf(failing)} ${failing.length > 1 ? "do" : "does"} not.`,
  ];
  return passing.length > 0 ? joined(" ", parts) : `No PR passes on ${base.branch}.`;
}

export function renderJointCheck(report: CheckReport): string[] {
  const prs = report.base.failure === undefined ? report.prs : [];
  const rows = prs.map((pull) => {
    const [style, sign, words] = verdictOf(pull, report);
    const cells = [`${paint(style, sign)} ${paint("bold", pull.prd)}`, pull.title, `#${pull.number}`, words];
    return { cells, beneath: detailsOf(pull, report) };
  });
  const spent = spentWords(report);
  return sections(
    detailedRows(rows, 1).flat(),
    wrap(`${jointSummary(report)}${spent && ` The inspections took ${spent}.`}`),
  );
}
