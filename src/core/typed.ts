// Text as a person typed it.
import { oneLine } from "./text.ts";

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
