// Changes afk.yaml in place, so that its comments, spacing and line ends stay.
import { isMap, isNode, isScalar, parseDocument, stringify } from "yaml";
import { fold } from "../../core/text.ts";

export type Value = string | number | string[];

/** One line of YAML that reads back as this very value. */
export function yamlValue(value: Value): string {
  const text = stringify(value, { lineWidth: 0, collectionStyle: "flow", flowCollectionPadding: false }).trimEnd();
  return text.includes("\n") ? JSON.stringify(value) : text;
}

function withValue(text: string, key: string, value: Value): string {
  const { contents } = parseDocument(text, { schema: "failsafe", uniqueKeys: false, logLevel: "error" });
  const pairs = isMap(contents) ? contents.items : [];
  const pair = pairs.find((each) => isScalar(each.key) && fold(String(each.key.value)) === key);
  const line = `${key}: ${yamlValue(value)}`;
  if (pair && isNode(pair.key)) {
    const end = text.slice(0, (pair.value ?? pair.key).range[1]).trimEnd().length;
    return text.slice(0, pair.key.range[0]) + line + text.slice(end);
  }
  if (isMap(contents) && contents.flow) {
    const inside = contents.range[0] + 1;
    return `${text.slice(0, inside)}${key}: ${JSON.stringify(value)}, ${text.slice(inside)}`;
  }
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const margin = text.slice(0, pairs[0]?.key.range[0] ?? 0).match(/ *$/)?.[0] ?? "";
  return text + (text === "" || text.endsWith("\n") ? "" : newline) + margin + line + newline;
}

/** A key that is there gets the new value, and any other a line at the end. */
export const withValues = (text: string, values: Record<string, Value>): string =>
  Object.entries(values).reduce((edited, [key, value]) => withValue(edited, key, value), text);
