import { dryRun } from "../apply/dry-run.ts";
import type { Surveyed } from "../survey/planning.ts";
import type { Session } from "../survey/session.ts";
import { renderPrompts } from "../views/changeset.ts";
import { renderDiffs } from "../views/diff.ts";
import { sections } from "../views/layout.ts";

/** What `--diff` adds: the edits of the ledger and the tracker, and the workers' prompts. */
export const diffsOf = async (session: Session, surveyed: Surveyed): Promise<string[]> =>
  sections(renderDiffs(await dryRun(surveyed, session)), renderPrompts(surveyed.changeset));
