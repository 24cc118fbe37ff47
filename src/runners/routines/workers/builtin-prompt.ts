import { printable, shellWord } from "../../../core/text.ts";
import { forecast } from "../../../model/forecast.ts";
import type { Work } from "../../../model/job.ts";
import type { Slice } from "../../../model/prd.ts";
import template from "./builtin-prompt.md?raw";
import { LEDGER_SCRIPT } from "./ledger-script.ts";

const MAX_TEXT = 300;

/** One line of JSON, from which no text can break out. */
const quoted = (data: object): string =>
  JSON.stringify(data, (key, value) => {
    if (typeof value !== "string") return value;
    return printable(key === "title" ? [...value].slice(0, MAX_TEXT).join("") : value);
  }).replaceAll("`", "\\u0060");

const listed = (items: object[]): string => items.map((item) => `    ${quoted(item)}`).join("\n") || "    (none)";

/** It is made only of what a claim or a move leaves alone, so that a booked routine shows no drift. */
export function builtinPrompt(
  { night, work, repo }: { night: string; repo: string; work: Work },
  takes: (slice: Slice) => boolean,
): string {
  const { prd, branch } = work;
  const { order, waitsOn } = forecast(prd, takes);
  const running = new Set(order);
  const describe = (slice: Slice) => ({ id: slice.id, title: slice.title, at: slice.where, after: waitsOn(slice) });
  const values: Record<string, string> = {
    night,
    repo,
    branch,
    compare: `https://github.com/${repo}/compare/${encodeURI(branch)}`,
    start: `sh ${LEDGER_SCRIPT} start ${night} ${shellWord(printable(prd.id))}`,
    finish: `sh ${LEDGER_SCRIPT} finish ${night} ${shellWord(printable(prd.id))}`,
    prd: listed([{ id: prd.id, title: prd.title, at: prd.where, issue: prd.issue }]),
    slices: listed(order.map(describe)),
    left: listed(prd.slices.filter((slice) => slice.open && !running.has(slice)).map(describe)),
  };
  // One pass, so that a placeholder inside a title stays text.
  return template.replace(/\{\{(\w+)\}\}/g, (whole, name: string) => values[name] ?? whole).trimEnd();
}
