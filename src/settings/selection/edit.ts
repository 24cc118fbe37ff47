// Changes one item of a selection file in place, so that its comments, order and line ends stay.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { isMap, isScalar, isSeq, type ParsedNode, parseDocument } from "yaml";
import { AfkError } from "../../core/diagnostics.ts";
import { fold, unquoted } from "../../core/text.ts";
import { decodeExactly, decodeLeniently } from "../../git/files.ts";
import { SELECTION_FILE } from "../files.ts";
import { parseSelection } from "./read.ts";

/** Refuses a file with a byte that saving it would lose, such as a Latin-1 é in a comment. UTF-16 is saved as UTF-8. */
export function readForEditing(root: string): string {
  const bytes = readFileSync(join(root, SELECTION_FILE));
  const isUtf16 = ["fffe", "feff"].includes(bytes.toString("hex", 0, 2));
  return isUtf16 ? decodeLeniently(bytes) : decodeExactly(SELECTION_FILE, bytes).replace(/^\uFEFF/, "");
}

/** It reads the file afresh, since a person may have it open in an editor meanwhile. */
export function editSelection(root: string, edit: (text: string) => string): void {
  writeFileAtomic.sync(join(root, SELECTION_FILE), edit(readForEditing(root)));
}

const pairIn = (node: unknown, key: string) =>
  (isMap<ParsedNode, ParsedNode | null>(node) ? node.items : []).find(
    (pair) => isScalar(pair.key) && fold(String(pair.key.value)) === key,
  );

function itemNamed(text: string, name: string): { item: ParsedNode; isInFlow: boolean } {
  const list = pairIn(parseDocument(text, { schema: "failsafe", logLevel: "error" }).contents, "prds")?.value;
  const nameOf = (node: ParsedNode) => unquoted(String(pairIn(node, "prd")?.value ?? node));
  const item = isSeq<ParsedNode>(list) ? list.items.find((node) => nameOf(node) === unquoted(name)) : undefined;
  if (item && isSeq(list)) return { item, isInFlow: list.flow === true };
  throw new AfkError({ summary: `The selection file no longer lists ${name}`, fix: "List it, and run afk ask again." });
}

/** A block's range takes in the line ends after it. */
const endOf = (text: string, { range }: ParsedNode): number => text.slice(0, range[1]).trimEnd().length;
const spliced = (text: string, from: number, to: number, part: string) => text.slice(0, from) + part + text.slice(to);
const lineStart = (text: string, at: number): number => text.lastIndexOf("\n", at) + 1;
const lineEnd = (text: string, at: number): number => at + text.slice(at).search(/\r?\n|$/);

export function withNote(text: string, name: string, note: string): string {
  const { item } = itemNamed(text, name);
  const field = `note: ${JSON.stringify(note)}`;
  const [prd, old] = [pairIn(item, "prd"), pairIn(item, "note")];
  if (old) return spliced(text, old.key.range[0], endOf(text, old.value ?? old.key), field);
  if (!prd?.value) return spliced(text, item.range[0], endOf(text, item), `{ prd: ${JSON.stringify(name)}, ${field} }`);
  const end = endOf(text, prd.value);
  if (isMap(item) && item.flow) return spliced(text, end, end, `, ${field}`);
  const margin = " ".repeat(prd.key.range[0] - lineStart(text, prd.key.range[0]));
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  return spliced(text, lineEnd(text, end), lineEnd(text, end), newline + margin + field);
}

/** Adds a line to the end of the item's note. */
export function withNoteLine(text: string, name: string, line: string): string {
  const note = parseSelection(text, SELECTION_FILE).selection.wishes?.[name]?.note;
  return withNote(text, name, note ? `${note}\n${line}` : line);
}

/** It is commented out, as `afk init` writes a PRD that is not selected. In a list on one line it is removed. */
export function withoutItem(text: string, name: string): string {
  const { item, isInFlow } = itemNamed(text, name);
  const end = endOf(text, item);
  if (isInFlow) return spliced(text, item.range[0], end + (text.slice(end).match(/^\s*, */)?.[0].length ?? 0), "");
  const from = lineStart(text, text.lastIndexOf("-", item.range[0] - 1));
  const margin = text.slice(from).search(/[^ ]/);
  return spliced(text, from, end, text.slice(from, end).replace(new RegExp(`^ {0,${margin}}`, "gm"), "$&#"));
}
