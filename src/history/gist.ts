// A halt report is its cause, what was tried, and then what it asks. The first and the last fit on a screen.
import { shortened } from "../core/text.ts";

const HEADING = /^\s*(?:#{1,6}\s.*|\*\*[^*]{1,40}\*\*:?|halt rca:?|[-=`~]{3,}\w*)\s*$/i;
const ITEM = /^\s*(?:[-*•]|\(?(?:\d{1,2}|[a-z])[.)])\s/i;
const ASKS = /[\p{L}\p{N}\p{P}`][?？](?:["'”*_)]*(?:\s|$)|(?<=？))/u;
const ENDS = /[.!:。！]["'”*_)]*\s*$/;
const MOST_LINES = 12;
const LONGEST_CAUSE = 300;

const isText = (line = ""): boolean => line.trim() !== "" && !HEADING.test(line);

export const asksSomething = (text: string): boolean => ASKS.test(text);

export const causeIn = (report: string): string => shortened(report.split("\n").find(isText) ?? report, LONGEST_CAUSE);

/** The last question, from the start of its sentence or of the questions just above it, with the choices under it. */
function closingRange(lines: string[]): [number, number] {
  const asking = lines.findLastIndex((line) => isText(line) && asksSomething(line));
  if (asking < 0) {
    const last = lines.findLastIndex(isText);
    return [last, last + 1];
  }
  let [from, to] = [asking, asking + 1];
  while (to - from < MOST_LINES && isText(lines[from - 1]) && !ENDS.test(lines[from - 1] ?? "")) from--;
  const goesOn = (line = "") => ITEM.test(line) || (isText(line) && lines[to - 1] !== "");
  while (to - from < MOST_LINES && (goesOn(lines[to]) || (lines[to] === "" && ITEM.test(lines[to + 1] ?? "")))) to++;
  return [from, to];
}

export function gistOf(report: string): string {
  const lines = report.split("\n").map((line) => line.trim());
  const first = lines.findIndex(isText);
  if (first < 0) return report.trim();
  const [from, to] = closingRange(lines);
  const cause = from > first ? [causeIn(report)] : [];
  return [...cause, ...lines.slice(from, to).filter(isText)].join("\n");
}
