import { closest, distance } from "fastest-levenshtein";
import { fold } from "./text.ts";

/** The choice that the text is probably a misspelling of. */
export function nearest(text: string, choices: string[]): string | undefined {
  const typed = fold(text.slice(0, 200));
  const folded = choices.map(fold);
  const best = closest(typed, folded) ?? "";
  const isClose = distance(typed, best) <= Math.min(3, Math.ceil(typed.length / 3));
  return isClose ? choices[folded.indexOf(best)] : undefined;
}
