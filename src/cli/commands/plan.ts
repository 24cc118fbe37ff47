import { shellWord } from "../../core/text.ts";
import { hasChanges } from "../../plan/make-plan.ts";
import { readDesired, reviewNight } from "../../survey/review.ts";
import { openSession } from "../../survey/session.ts";
import { renderPlan } from "../../views/plan.ts";
import { print, printAside, printJson, terminal } from "../../views/terminal.ts";
import { diffsOf } from "../carry-out.ts";
import type { OptionsOf } from "../table.ts";

export async function run({ file, out, diff, json, offline, detailedExitcode }: OptionsOf<"plan">): Promise<number> {
  const opened = await openSession({ offline });
  const desired = readDesired(opened, file);
  const session = opened.under(desired.selection);
  terminal.progress("Checking the repo, the ledger and the runner");
  const planned = await reviewNight(session, desired);
  const { plan } = planned;

  if (out !== undefined) (await import("../../survey/saved-plan.ts")).savePlan(out, plan);
  if (diff) (json ? printAside : print)(await diffsOf(session, planned));
  const argument = out !== undefined ? ` ${shellWord(out)}` : file !== undefined ? ` --file ${shellWord(file)}` : "";
  if (json) printJson(plan);
  else print(renderPlan(plan, { next: `afk apply${argument}` }));
  return detailedExitcode && hasChanges(plan) ? 2 : 0;
}
