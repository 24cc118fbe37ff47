import { printable } from "../core/text.ts";

/** Text of one column a character: Latin, and afk's own lines and marks. */
export const NARROW = /^[ -~\u00ae-\u017f–—…→✓✗─-▟]*$/;

/**
 * The columns that the text takes up. Loading string-width starts ICU, which costs half as much as starting Node, so
 * that waits for a text that needs it. The build gives this function to yargs in its place, for the same reason.
 */
export default function columns(text: string): number {
  if (NARROW.test(text)) return text.length;
  if (text.includes("\n")) return Math.max(...text.split("\n").map(columns));
  const measure: typeof import("string-width") = require("string-width");
  return measure.default(printable(text));
}
