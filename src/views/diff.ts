import { formatPatch, OMIT_HEADERS, structuredPatch } from "diff";
import type { FileChange } from "../git/checkout-port.ts";
import { separated } from "./layout.ts";
import { paint } from "./style.ts";

function renderLine(line: string): string {
  const text = line.replace(/\r$/, "");
  if (text.startsWith("@@")) return paint("cyan", text);
  if (text.startsWith("+")) return paint("green", text);
  return text.startsWith("-") ? paint("red", text) : text;
}

function renderDiff({ path, before, after }: FileChange): string[] {
  const patch = structuredPatch(path, path, before ?? "", after, undefined, undefined, { context: 3 });
  if (patch.hunks.length === 0) return [];
  return [
    paint("bold", `--- ${before === undefined ? "/dev/null" : `a/${path}`}`),
    paint("bold", `+++ b/${path}`),
    ...formatPatch(patch, OMIT_HEADERS).split("\n").slice(0, -1).map(renderLine),
  ];
}

export const renderDiffs = (changes: FileChange[]): string[] => separated(changes.map(renderDiff));
