import { localDate } from "../core/zone.ts";
import type { Surveyed } from "../survey/planning.ts";
import type { Session } from "../survey/session.ts";
import { renderPrompts } from "../views/changeset.ts";
import { sections } from "../views/layout.ts";

/** What `--diff` adds: the edits of the ledger and the tracker, and the workers' prompts. */
export async function diffsOf(session: Session, { changeset, existing }: Surveyed): Promise<string[]> {
  const [{ preview }, { renderDiffs }] = await Promise.all([import("../apply/preview.ts"), import("../views/diff.ts")]);
  const today = localDate(session.clock.now(), changeset.timezone);
  return sections(
    renderDiffs(await preview(changeset, existing, await session.tracker(), today)),
    renderPrompts(changeset),
  );
}
