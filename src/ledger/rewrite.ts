// Changes an entry's fields, and leaves every other line as it is, with its line end.
import { type EntryField, indentOf, keyOf, linesOf, readFields } from "./fields.ts";

/** By key, each field's new value. Undefined removes the field. */
export type Values = Record<string, string | undefined>;

/** The fields whose value goes on below them. Under any other field, a line is somebody's remark. */
const BLOCKS = new Set(["rca", "slicesclosed", "slicesneedsinfo"]);

/** A new field goes above a halt report, whose end is not always clear, or else above the last two. */
function anchorIn(fields: EntryField[], key: string): EntryField | undefined {
  const first = (wanted: string) => fields.find((field) => field.key === wanted);
  return key === "reconciled" ? undefined : (first("rca") ?? first("runts") ?? first("reconciled"));
}

/** Puts `line` in place of the fields with these folded keys, or adds it where there is none. */
export function withLine(text: string, keys: string[], line: string | undefined): string {
  const lines = linesOf(text);
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const all = readFields(text);
  const fields = all.filter(({ key }) => keys.includes(key));
  const last = fields.at(-1);
  const place = last ?? anchorIn(all, keys[0] ?? "");
  const old = (place && lines[place.line]) ?? "";
  const indent = old.slice(0, indentOf(old));
  const fresh = line && indent + line.replaceAll("\n", eol + indent);

  for (const field of fields) lines.fill("", field.line, (BLOCKS.has(field.key) ? field.end : field.line) + 1);
  if (fresh === undefined) return lines.join("");
  if (!place) return `${text}${text === "" || text.endsWith("\n") ? "" : eol}${fresh}${eol}`;
  lines[place.line] = last ? fresh + (old.match(/\r?\n$/)?.[0] ?? "") : fresh + eol + old;
  return lines.join("");
}

export const withValues = (text: string, values: Values): string =>
  Object.entries(values).reduce(
    (edited, [key, value]) => withLine(edited, [keyOf(key)], value ? `${key}: ${value}` : undefined),
    text,
  );
