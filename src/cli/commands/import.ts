import { existsSync } from "node:fs";
import { join } from "node:path";
import { v4 as newKey } from "uuid";
import { allDone } from "../../apply/outcomes.ts";
import { refuseIfAny } from "../../core/diagnostics.ts";
import { rulesFor } from "../../runners/index.ts";
import { SELECTION_FILE } from "../../settings/files.ts";
import { slotIn, surveyImport, triggerIn } from "../../survey/importing.ts";
import { passPreflight } from "../../survey/preflight.ts";
import { readDesired, targetOf } from "../../survey/review.ts";
import { openSession, refuseInCloud } from "../../survey/session.ts";
import { terminal } from "../../views/terminal.ts";
import { carryOut, reportResult } from "../carry-out.ts";
import type { OptionsOf } from "../table.ts";

export async function run({ prd: name, routine, slot, diff, json }: OptionsOf<"import">): Promise<number> {
  refuseInCloud();
  const request = { name, trigger: triggerIn(routine), slot: slotIn(slot) };
  const runner = rulesFor(request.trigger).name;
  const session = (await openSession({ changes: { autoApprove: true } })).under({ runner });
  const desired = existsSync(join(session.repo.root, SELECTION_FILE)) ? readDesired(session, undefined) : undefined;
  refuseIfAny(desired?.problems ?? []);
  terminal.progress("Checking the repo and the routine");
  const terms = { selection: desired?.selection, settings: session.settings, target: await targetOf(session), newKey };
  const surveyed = await surveyImport(session, { ...request, ...terms }, passPreflight(session, { runner: false }));
  const outcomes = await carryOut(session, surveyed, { json, diff });
  const { notes, timezone } = surveyed.changeset;
  return reportResult(outcomes, allDone(outcomes) ? notes : [], { json, timezone });
}
