// Changes afk.yaml in place, so that its comments, spacing and line ends stay.
import { isMap, isNode, isScalar, parseDocument, stringify } from "yaml";
import { fold, printable } from "../../core/text.ts";

export type Value = string | number | string[] | Record<string, string>;

/** One line of YAML that reads back as this very value. */
export function yamlValue(value: Value): string {
  const text = stringify(value, { lineWidth: 0, collectionStyle: "flow", flowCollectionPadding: false }).trimEnd();
  return text.includes("\n") ? JSON.stringify(value) : text;
}

/** A command of several lines is written as its lines, and variables each on their own. */
function entryLines(key: string, value: Value): string[] {
  if (typeof value === "object" && !Array.isArray(value))
    return [`${key}:`, ...Object.entries(value).map(([name, text]) => `  ${name}: ${yamlValue(text)}`)];
  const lines = typeof value === "string" ? value.split("\n") : [];
  const fitsBlock = lines.length > 1 && lines.every((line) => /^\S/.test(line) && printable(line) === line);
  return fitsBlock ? [`${key}: |`, ...lines.map((line) => `  ${line}`)] : [`${key}: ${yamlValue(value)}`];
}

function withValue(text: string, key: string, value: Value): string {
  const { contents } = parseDocument(text, { schema: "failsafe", uniqueKeys: false, logLevel: "error" });
  const pairs = isMap(contents) ? contents.items : [];
  const pair = pairs.find((each) => isScalar(each.key) && fold(String(each.key.value)) === key);
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const margin = text.slice(0, pairs[0]?.key.range[0] ?? 0).match(/ *$/)?.[0] ?? "";
  const isFlow = isMap(contents) && contents.flow;
  const line = isFlow ? `${key}: ${JSON.stringify(value)}` : entryLines(key, value).join(newline + margin);
  if (pair && isNode(pair.key)) {
    const end = text.slice(0, (pair.value ?? pair.key).range[1]).trimEnd().length;
    // A comment behind the old value would become a part of the block's last line.
    const rest = line.includes("\n") ? text.slice(end).replace(/^[ \t]+(?=#)/, newline + margin) : text.slice(end);
    return text.slice(0, pair.key.range[0]) + line + rest;
  }
  if (isFlow) {
    const inside = contents.range[0] + 1;
    return `${text.slice(0, inside)}${line}, ${text.slice(inside)}`;
  }
  return text + (text === "" || text.endsWith("\n") ? "" : newline) + margin + line + newline;
}

/** A key that is there gets the new value, and any other a line at the end. */
export const withValues = (text: string, values: Record<string, Value>): string =>
  Object.entries(values).reduce((edited, [key, value]) => withValue(edited, key, value), text);
