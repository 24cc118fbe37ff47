// The selection file as YAML: its data, and the line that each part came from.
import { isMap, isNode, isScalar, isSeq, Lexer, LineCounter, parseDocument, type YAMLError, type YAMLMap } from "yaml";
import { AfkError } from "../../core/diagnostics.ts";
import { fold, printable } from "../../core/text.ts";
import { quoted, shortened, unquoted } from "../../core/typed.ts";
import type { Diagnostic } from "../../generated/schemas.ts";
import { KEYS, MAX_PRDS, WINDOW_KEYS } from "./keys.ts";

export type Source = NonNullable<Diagnostic["source"]>;

export interface SelectionDocument {
  /** Every scalar is a string. Known keys have their plain spelling, and a setting with no value is left out. */
  data: Record<string, unknown>;
  /** Keys that are given twice. */
  problems: Diagnostic[];
  /** For a path such as `/window/start` or `/prds/2`; else for the nearest part around it. */
  sourceAt(path: string): Source;
}

const SYNTAX_FIXES: Partial<Record<YAMLError["code"], string>> = {
  TAB_AS_INDENT: "Indent with spaces.",
  MULTIPLE_DOCS: "Keep one night in the file, and remove this --- line.",
};
const SYNTAX_FIX = 'Line up the dashes under prds:, put a space after each colon and dash, and quote a # as in "#23".';

const isNothing = (value: unknown): boolean => value === null || value === "" || value === "~" || value === "null";

/** `maxAliasCount` stays at the library's default, which refuses a file that would expand without end. */
function expand(toData: () => unknown, source: Source): unknown {
  try {
    return toData();
  } catch (error) {
    const detail = shortened((error as Error).message, 200);
    throw new AfkError({
      summary: `${source.file} has an alias that cannot be expanded`,
      detail,
      fix: "Write the values out.",
      source,
    });
  }
}

/** Thousands of aliases take the parser quadratic time, so a file that no selection could fill is not handed to it. */
function refuseOverfull(text: string, file: string): void {
  let tokens = 0;
  for (const token of new Lexer().lex(text)) {
    if (/^[\s#]/.test(token) || ++tokens <= 10 * MAX_PRDS) continue;
    throw new AfkError({
      summary: `${file} holds too much to be a selection`,
      fix: `List at most ${MAX_PRDS.toLocaleString("en-US")} PRDs.`,
    });
  }
}

export function readDocument(raw: string, file: string): SelectionDocument {
  const text = raw.replace(/\r\n?/g, "\n").replaceAll("\u00A0", " ");
  refuseOverfull(text, file);
  const lines = text.split("\n");
  const lineCounter = new LineCounter();
  const sourceOf = (offset: number): Source => {
    const { line } = lineCounter.linePos(Math.min(offset, text.trimEnd().length));
    return { file, line: Math.max(line, 1), text: printable(lines[line - 1]?.slice(0, 200) ?? "").trimEnd() };
  };

  // The failsafe schema keeps 023 a string. The library's own check for repeated keys takes quadratic time.
  const document = parseDocument(text, {
    schema: "failsafe",
    lineCounter,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: "error",
  });
  const [error] = document.errors;
  if (error) {
    throw new AfkError({
      summary: `${file} is not valid YAML`,
      detail: error.code === "MULTIPLE_DOCS" ? "It holds more than one document." : shortened(error.message, 200),
      fix: SYNTAX_FIXES[error.code] ?? SYNTAX_FIX,
      source: sourceOf(error.pos[0]),
    });
  }
  if (!isMap(document.contents)) {
    throw new AfkError({
      summary: document.contents ? `${file} is not a selection` : `${file} is empty`,
      detail: "It needs a night: line and a prds: list.",
      fix: "Write it afresh:",
      command: "afk init --force",
      source: sourceOf(document.contents?.range[0] ?? 0),
    });
  }

  const offsets = new Map<string, number>([["", document.contents.range[0]]]);
  const repeated: [key: string, offset: number][] = [];
  const startOf = (node: unknown): number => (isNode(node) && node.range?.[0]) || 0;
  const tidy = (map: YAMLMap, parent: string): void => {
    map.items = map.items.filter((pair) => {
      const { key, value } = pair;
      const typed = isScalar(key) ? String(key.value) : "";
      const known = (parent === "" ? KEYS : WINDOW_KEYS).find((each) => each === fold(typed));
      const name = known ?? (shortened(typed, 100) || "?");
      const path = `${parent}/${name}`;
      if (offsets.has(path)) {
        repeated.push([typed, startOf(key)]);
        return false;
      }
      offsets.set(path, startOf(key));
      pair.key = name;
      if (isMap(value) && path === "/window") tidy(value, path);
      if (isSeq(value))
        for (const [index, item] of value.items.entries()) offsets.set(`${path}/${index}`, startOf(item));
      if (isScalar(value)) value.value = unquoted(String(value.value ?? ""));
      if (!isNothing(isScalar(value) ? value.value : value)) return true;
      pair.value = null;
      return !known || known === "prds";
    });
  };
  tidy(document.contents, "");

  const sourceAt = (path: string): Source => {
    const offset = offsets.get(path);
    return offset === undefined ? sourceAt(path.slice(0, path.lastIndexOf("/"))) : sourceOf(offset);
  };
  return {
    data: expand(() => document.toJS(), sourceOf(0)) as Record<string, unknown>,
    problems: repeated.slice(0, 100).map(([key, offset]) => ({
      summary: `The key ${quoted(key)} is given twice`,
      fix: "Keep one of them.",
      source: sourceOf(offset),
    })),
    sourceAt,
  };
}
