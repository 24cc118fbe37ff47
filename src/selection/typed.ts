// Text as a person typed it.
import { closest, distance } from "fastest-levenshtein";
import { fold, oneLine } from "../core/text.ts";

/** Editors turn quotes into smart ones, which YAML takes as part of the value. */
export const unquoted = (text: string): string =>
  text
    .trim()
    .replace(/^["'“”„‘’]|["'“”‘’]$/g, "")
    .trim();

export function shortened(text: string, most: number): string {
  const line = oneLine(text);
  return line.length > most ? `${line.slice(0, most - 1).replace(/\p{Surrogate}$/u, "")}…` : line;
}

/** For a message. */
export const quoted = (text: string): string => `"${shortened(text, 60)}"`;

/** The choice that the text is probably a misspelling of. */
export function nearest(text: string, choices: string[]): string | undefined {
  const typed = fold(text.slice(0, 200));
  const folded = choices.map(fold);
  const best = closest(typed, folded) ?? "";
  const isClose = distance(typed, best) <= Math.min(3, Math.ceil(typed.length / 3));
  return isClose ? choices[folded.indexOf(best)] : undefined;
}
