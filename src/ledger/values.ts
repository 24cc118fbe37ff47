// The kinds of value that a field holds, each with its reader and its writer. No text that is written can start a line.
import { parseJson } from "../core/json.ts";
import { cutToBytes, oneLine } from "../core/text.ts";
import { REPORT_BYTES } from "../model/entry.ts";
import { type EntryField, indentOf, opensBlock } from "./fields.ts";

/** On one line for every reader, also one that ends lines at Unicode's separators. */
export const asJson = (value: unknown): string =>
  JSON.stringify(value).replace(
    /[\u007f-\u009f\u2028\u2029]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** Undefined where the field is missing or is no JSON. */
export const jsonIn = (field: EntryField | undefined): unknown => field && parseJson(field.value);

export const stringsIn = (value: unknown): string[] =>
  Array.isArray(value) ? value.filter((item) => typeof item === "string") : [];

/** As it stands where that reads back the same, and otherwise as a JSON string. */
export const asText = (text: string): string =>
  /^[\p{L}\p{N}]/u.test(text) && oneLine(text) === text ? text : asJson(text);

export function textIn(field: EntryField | undefined): string | undefined {
  if (!field || field.value === "-") return undefined;
  const quoted = field.value.startsWith('"') ? jsonIn(field) : undefined;
  return (typeof quoted === "string" ? quoted : field.value) || undefined;
}

/** Undefined for a placeholder such as `-`. */
export function filledValue(field: EntryField | undefined): string | undefined {
  const value = oneLine(field?.value.replace(/["'`*]/g, "") ?? "");
  return /^([-—–~]?|none|null|n\/a|pending)( [#(].*)?$/i.test(value) ? undefined : value;
}

/** The slices that one item names, without a remark after them. A slice's file name stands for its number. */
function refsInItem(item: string): string[] {
  const [named = ""] = item.trim().split(/:| [—–-] /);
  const words = named.match(/#?[\p{L}\p{N}.][\p{L}\p{N}_./-]*/gu) ?? [];
  const marked = words.filter((word) => word.startsWith("#"));
  const names = (marked.length > 0 ? marked : words).map((word) => word.split(/[#/]/).at(-1) ?? "");
  return names.flatMap(
    (name) => name.match(/^\d+[a-z]?\b/)?.[0] ?? (marked.length > 0 || words.length === 1 ? name : []),
  );
}

/** `#01, #02`, `01 02` or a list, as ids without the `#`. A JSON list holds the ids exactly. */
export function refsIn(field: EntryField | undefined): string[] {
  if (!field) return [];
  const exact = field.value.startsWith('["') ? jsonIn(field) : undefined;
  if (Array.isArray(exact)) return stringsIn(exact);
  const listed = field.block.filter((line) => /^\s*[-*#\d]/.test(line));
  const lines = [filledValue(field) ?? "", ...listed].map((line) => line.split("(")[0] ?? "");
  const refs = lines.flatMap((line) => line.split(/[,;]/)).flatMap(refsInItem);
  return [...new Set(refs)].filter((ref) => ref !== "none");
}

/** A text that goes on in the lines below its key, without their margin. */
export function blockIn(field: EntryField | undefined): string | undefined {
  if (!field) return undefined;
  const margin = field.block.reduce((least, line) => (line ? Math.min(least, indentOf(line)) : least), Infinity);
  const first = opensBlock(field.value) || !filledValue(field) ? [] : [field.value];
  return [...first, ...field.block.map((line) => line.slice(margin))].join("\n").trimEnd() || undefined;
}

export const reportIn = (field: EntryField | undefined): string | undefined =>
  cutToBytes(blockIn(field) ?? "", REPORT_BYTES) || undefined;

/** `#01, #02`, or a JSON list where an id is more than a number. */
export const asRefs = (ids: string[]): string =>
  ids.every((id) => /^\d+[a-z]?$/.test(id)) ? ids.map((id) => `#${id}`).join(", ") || "-" : asJson(ids);

/** An indented block, which is how a halt report stays readable. Undefined for one that says nothing. */
export function asReport(report = ""): string | undefined {
  const text = cutToBytes(report.replaceAll("\0", ""), REPORT_BYTES).trimEnd();
  return text ? ["|", ...text.split(/\r\n|[\n\r\u2028\u2029]/)].join("\n  ") : undefined;
}
