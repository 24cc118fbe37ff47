import colours from "picocolors";
import { printable } from "../core/text.ts";

const STYLES = ["bold", "dim", "red", "green", "yellow", "cyan"] as const;
export type Style = (typeof STYLES)[number];

// A view marks a style with Unicode noncharacters. Escape codes are added only after a line has been made printable,
// so none can come from a title, and only for the stream that the line goes to.
const FIRST_MARK = 0xfdd0;
const END = "\ufdef";
const MARKS = /[\ufdd0-\ufdef]/g;
const SPAN = /([\ufdd0-\ufdd5])([^\ufdd0-\ufdef]*)\ufdef/g;

const ansi = colours.createColors(true);

export const hasColour = (stream: { isTTY?: boolean }): boolean =>
  Boolean(stream.isTTY) && !process.env.NO_COLOR && process.env.TERM !== "dumb";

export const unpainted = (text: string): string => text.replace(MARKS, "");

/** Styles do not nest: the outer one wins. */
export const paint = (style: Style, text: string): string =>
  text && (process.stdout.isTTY || process.stderr.isTTY)
    ? String.fromCharCode(FIRST_MARK + STYLES.indexOf(style)) + unpainted(text) + END
    : text;

/** The line as it is written out. */
export function finish(line: string, colour: boolean): string {
  const safe = printable(line);
  if (!colour) return unpainted(safe);
  return unpainted(
    safe.replace(SPAN, (_span, mark: string, text: string) =>
      ansi[STYLES[mark.charCodeAt(0) - FIRST_MARK] ?? "reset"](text),
    ),
  );
}
