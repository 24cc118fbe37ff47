import { shellWord } from "../../core/text.ts";
import { localDate } from "../../core/zone.ts";
import { hasChanges } from "../../plan/make-plan.ts";
import type { Planned } from "../../survey/planning.ts";
import { readDesired, reviewNight } from "../../survey/review.ts";
import { openSession, type Session } from "../../survey/session.ts";
import { renderPlan, renderPrompts } from "../../views/plan.ts";
import { print, printAside, printJson, terminal } from "../../views/terminal.ts";
import type { Reads, Reports } from "../command.ts";

export interface PlanOptions extends Reports, Reads {
  file?: string;
  out?: string;
  diff: boolean;
  detailedExitcode: boolean;
}

async function diffsOf(session: Session, { plan, existing }: Planned): Promise<string[]> {
  const [{ preview }, { renderDiffs }] = await Promise.all([
    import("../../apply/preview.ts"),
    import("../../views/diff.ts"),
  ]);
  const today = localDate(session.clock.now(), plan.selection.timezone);
  return [...renderDiffs(await preview(plan, existing, await session.tracker(), today)), ...renderPrompts(plan)];
}

export async function run({ file, out, diff, json, offline, detailedExitcode }: PlanOptions): Promise<number> {
  const session = await openSession({ offline });
  const desired = readDesired(session, file);
  terminal.progress("Checking the repo, the ledger and the routines");
  const planned = await reviewNight(session, desired);
  const { plan } = planned;

  if (out !== undefined) (await import("../../survey/saved-plan.ts")).savePlan(out, plan);
  if (diff) (json ? printAside : print)(await diffsOf(session, planned));
  const argument = out !== undefined ? ` ${shellWord(out)}` : file !== undefined ? ` --file ${shellWord(file)}` : "";
  if (json) printJson(plan);
  else print(renderPlan(plan, { next: `afk apply${argument}` }));
  return detailedExitcode && hasChanges(plan) ? 2 : 0;
}
