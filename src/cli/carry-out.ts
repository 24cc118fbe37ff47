// What every command that writes does with its changeset: show it, ask, execute, and say how it went.

import { dryRun } from "../apply/dry-run.ts";
import { execute } from "../apply/execute.ts";
import { allDone } from "../apply/outcomes.ts";
import type { Effects } from "../apply/steps.ts";
import { distinct } from "../core/diagnostics.ts";
import type { Diagnostic, Outcome, Result } from "../generated/schemas.ts";
import type { Surveyed } from "../survey/planning.ts";
import type { Session } from "../survey/session.ts";
import { renderChangeset, renderPrompts } from "../views/changeset.ts";
import { renderDiagnostics } from "../views/diagnostics.ts";
import { renderDiffs } from "../views/diff.ts";
import { sections } from "../views/layout.ts";
import { renderNotes } from "../views/notes.ts";
import { renderOutcomes } from "../views/summary.ts";
import { print, printAside, printJson } from "../views/terminal.ts";

interface Manner {
  /** Left out by a command that needs no approval, which shows only its result. */
  question?: string;
  json?: boolean;
  diff?: boolean;
  /** In place of the session's own. */
  effects?: Partial<Effects>;
}

export async function carryOut(
  session: Session,
  surveyed: Surveyed,
  { question, json, diff, effects }: Manner,
): Promise<Outcome[]> {
  const { changeset, existing } = surveyed;
  if (changeset.changes.length > 0) {
    const diffs = diff ? await diffsOf(session, surveyed) : [];
    (json ? printAside : print)(sections(diffs, question ? renderChangeset(changeset) : []));
    if (question) await session.approve(question);
  }
  // Also with no changes, since opening the effects clears what an interrupted command left in the checkout.
  return execute(changeset, existing, { ...(await session.effects()), ...effects });
}

/** Prints why each failed, and gives the exit code. */
export function reportFailures(outcomes: Outcome[], more: Diagnostic[] = []): number {
  const errors = distinct([...outcomes.flatMap(({ error }) => error ?? []), ...more]);
  if (errors.length > 0) printAside(renderDiagnostics(errors));
  return allDone(outcomes) && more.length === 0 ? 0 : 1;
}

interface ResultTerms {
  json: boolean;
  timezone: string;
  /** What went wrong beside the outcomes. */
  failures?: Diagnostic[];
}

export function reportResult(outcomes: Outcome[], notes: string[], { json, timezone, failures }: ResultTerms): number {
  const code = reportFailures(outcomes, failures);
  if (json) printJson({ format: "afk-result", version: 1, outcomes, notes } satisfies Result);
  else
    print([...(outcomes.length > 0 ? [""] : []), ...sections(renderOutcomes(outcomes, timezone), renderNotes(notes))]);
  return code;
}

/** What `--diff` adds: the edits of the ledger and the tracker, and the workers' prompts. */
export const diffsOf = async (session: Session, surveyed: Surveyed): Promise<string[]> =>
  sections(renderDiffs(await dryRun(surveyed, session)), renderPrompts(surveyed.changeset));
