import type { Diagnostic } from "../generated/schemas.ts";
import { indent, linesOf, screenWidth, separated, truncate, wrap } from "./layout.ts";
import { paint } from "./style.ts";

const MARGIN = "  ";

/** On a line of its own and never broken, so that it can be copied. */
export const renderCommand = (command: string, margin = MARGIN): string[] =>
  linesOf(command).map((line) => margin + paint("cyan", line));

function renderSource({ file, line, text }: NonNullable<Diagnostic["source"]>, margin: string): string[] {
  const gutter = `${margin}  ${line} | `;
  return [
    `${margin}${file}:${line}`,
    paint("dim", gutter) + truncate(text, Math.max(20, screenWidth() - gutter.length)),
  ];
}

/** Everything but the summary: where, why, and the fix. */
export function renderExplanation({ source, detail, output, fix, command }: Diagnostic, margin = MARGIN): string[] {
  return [
    ...(source ? renderSource(source, margin) : []),
    ...(detail ? wrap(detail, margin) : []),
    ...(output?.trim() ? indent(linesOf(output), margin + paint("dim", "> ")) : []),
    ...(fix ? wrap(fix, margin) : []),
    ...(command ? renderCommand(command, `${margin}  `) : []),
  ];
}

export function renderDiagnostics(diagnostics: Diagnostic[], level: "error" | "warning" = "error"): string[] {
  const label = level === "error" ? paint("red", "Error:") : paint("yellow", "Warning:");
  return separated(
    diagnostics.map((diagnostic) => [
      ...wrap(diagnostic.summary, `${label} `, MARGIN),
      ...renderExplanation(diagnostic),
    ]),
  );
}
