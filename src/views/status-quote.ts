import wrapAnsi from "wrap-ansi";
import { printable } from "../core/text.ts";
import { linesOf, screenWidth, widthOf } from "./layout.ts";
import { unpainted } from "./style.ts";

/** Somebody else's text, which may have long words or no spaces at all. Only a URL is left to overrun. */
export function quote(text: string, margin: string): string[] {
  const room = screenWidth() - widthOf(margin);
  return linesOf(unpainted(text)).flatMap((raw) => {
    const line = printable(raw.replaceAll("\t", "  ")).trimEnd();
    const hard = !/https?:\/\/\S{40}/.test(line);
    const parts = widthOf(line) <= room ? [line] : wrapAnsi(line, room, { hard }).split("\n");
    return parts.map((part) => (margin + part).trimEnd());
  });
}
