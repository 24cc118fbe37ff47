import { allDone } from "../apply/outcomes.ts";
import { distinct } from "../core/diagnostics.ts";
import type { Outcome, Result } from "../generated/schemas.ts";
import { renderDiagnostics } from "../views/diagnostics.ts";
import { sections } from "../views/layout.ts";
import { renderNotes } from "../views/notes.ts";
import { renderOutcomes } from "../views/summary.ts";
import { print, printAside, printJson } from "../views/terminal.ts";

/** Prints why each failed, and gives the exit code. */
export function reportFailures(outcomes: Outcome[]): number {
  const errors = distinct(outcomes.flatMap(({ error }) => error ?? []));
  if (errors.length > 0) printAside(renderDiagnostics(errors));
  return allDone(outcomes) ? 0 : 1;
}

/** How a command that changes things ends. */
export function reportResult(
  outcomes: Outcome[],
  notes: string[],
  { json, timezone }: { json: boolean; timezone: string },
): number {
  const code = reportFailures(outcomes);
  if (json) printJson({ format: "afk-result", version: 1, outcomes, notes } satisfies Result);
  else
    print([...(outcomes.length > 0 ? [""] : []), ...sections(renderOutcomes(outcomes, timezone), renderNotes(notes))]);
  return code;
}
