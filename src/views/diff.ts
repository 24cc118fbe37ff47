import { structuredPatch } from "diff";
import type { FileChange } from "../git/checkout-port.ts";
import { separated } from "./layout.ts";
import { paint } from "./style.ts";

function renderLine(line: string): string {
  const text = line.replace(/\r$/, "");
  if (text.startsWith("+")) return paint("green", text);
  return text.startsWith("-") ? paint("red", text) : text;
}

/** A unified diff counts an empty range from the line before it. */
const range = (start: number, lines: number): string => `${lines === 0 ? start - 1 : start},${lines}`;

function renderDiff({ path, before, after }: FileChange): string[] {
  const { hunks } = structuredPatch(path, path, before ?? "", after, undefined, undefined, { context: 3 });
  if (hunks.length === 0) return [];
  return [
    paint("bold", `--- ${before === undefined ? "/dev/null" : `a/${path}`}`),
    paint("bold", `+++ b/${path}`),
    ...hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      paint("cyan", `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`),
      ...lines.map(renderLine),
    ]),
  ];
}

export const renderDiffs = (changes: FileChange[]): string[] => separated(changes.map(renderDiff));
