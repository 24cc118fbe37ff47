// From text to YAML's nodes, or to the reason why not.
import { type Document, Lexer, LineCounter, parseDocument, type YAMLError } from "yaml";
import { AfkError } from "../../core/diagnostics.ts";
import { printable, shortened } from "../../core/text.ts";
import type { Diagnostic } from "../../generated/schemas.ts";
import type { Format } from "./format.ts";

export type YamlPosition = NonNullable<Diagnostic["source"]>;

/** Room for a thousand PRDs, each with a model and a note. */
const MAX_TOKENS = 20_000;
/** Thousands of aliases take the parser quadratic time. */
const MAX_ALIASES = 1000;

const SYNTAX_FIXES: Partial<Record<YAMLError["code"], string>> = {
  TAB_AS_INDENT: "Indent with spaces.",
  MULTIPLE_DOCS: "Keep one of them, and remove this --- line.",
};

/** What a paste or a merge leaves behind. The parser's own words would point elsewhere. */
const STRAY_LINES: [RegExp, detail: string, fix: string][] = [
  [/^```/m, "It holds a Markdown code fence.", "Remove the lines that start with three backticks."],
  [/^<{7} /m, "It holds a merge conflict.", "Keep one side, and remove the marker lines."],
];

function isOverfull(text: string): boolean {
  let [tokens, aliases] = [0, 0];
  for (const token of new Lexer().lex(text)) {
    if (/^[\s#]/.test(token)) continue;
    if (++tokens > MAX_TOKENS || (token.startsWith("*") && ++aliases > MAX_ALIASES)) return true;
  }
  return false;
}

export function parseYaml(
  raw: string,
  file: string,
  format: Format,
): { document: Document.Parsed; sourceOf(offset: number): YamlPosition } {
  const text = raw.replace(/\r\n?/g, "\n").replaceAll("\u00A0", " ");
  if (isOverfull(text)) throw new AfkError(format.overfull(file));
  const lines = text.split("\n");
  const lineCounter = new LineCounter();
  const sourceOf = (offset: number): YamlPosition => {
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
  if (!error) return { document, sourceOf };
  for (const [pattern, detail, fix] of STRAY_LINES) {
    const at = text.search(pattern);
    if (at >= 0) throw new AfkError({ summary: `${file} is not valid YAML`, detail, fix, source: sourceOf(at) });
  }
  throw new AfkError({
    summary: `${file} is not valid YAML`,
    detail: error.code === "MULTIPLE_DOCS" ? "It holds more than one document." : shortened(error.message, 200),
    fix: SYNTAX_FIXES[error.code] ?? format.syntaxFix,
    source: sourceOf(error.pos[0]),
  });
}

/** `maxAliasCount` stays at the library's default, which refuses a file that would expand without end. */
export function dataOf(document: Document, source: YamlPosition): Record<string, unknown> {
  try {
    return document.toJS();
  } catch (error) {
    throw new AfkError({
      summary: `${source.file} has an alias that cannot be expanded`,
      detail: shortened((error as Error).message, 200),
      fix: "Write the values out, and put quotes around one that starts with a *.",
      source,
    });
  }
}
