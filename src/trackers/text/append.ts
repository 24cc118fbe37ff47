import { isBlank, LIST_ITEM, lineEnd, parseDocument } from "./document.ts";

/** The text with these lines at its end, in its own line ends. A list item joins a list that ends the text. */
export function withBlock(text: string, block: string[]): string {
  const doc = parseDocument(text);
  const eol = lineEnd(doc);
  const isEnded = doc.lines.at(-1)?.text === "";
  const last = doc.lines.at(isEnded ? -2 : -1);
  const joins = isBlank(last) || (LIST_ITEM.test(last?.text ?? "") && LIST_ITEM.test(block[0] ?? ""));
  const lead = doc.openFence ? [doc.openFence, ""] : joins ? [] : [""];
  return text + (isEnded ? "" : eol) + [...lead, ...block, ""].join(eol);
}
