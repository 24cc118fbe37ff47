import { cancel } from "../../apply/cancel.ts";
import { conclude, startOutcome } from "../../apply/outcomes.ts";
import { count } from "../../core/text.ts";
import { machineZone } from "../../core/zone.ts";
import type { Outcome } from "../../generated/schemas.ts";
import { planDestroy } from "../../plan/cancels.ts";
import { prdsNamed } from "../../survey/names.ts";
import { openSession } from "../../survey/session.ts";
import { readForStopping } from "../../survey/stopping.ts";
import { renderCancels } from "../../views/plan.ts";
import { print, printAside, terminal } from "../../views/terminal.ts";
import type { Asks, Reports } from "../command.ts";
import { reportResult } from "../ending.ts";

export interface DestroyOptions extends Reports, Asks {
  prds: string[];
}

export async function run({ prds, autoApprove, json }: DestroyOptions): Promise<number> {
  const session = await openSession({ changes: { autoApprove } });
  terminal.progress("Reading the ledger and the routines");
  const world = await readForStopping(session);
  const only = prds.length > 0 ? prdsNamed(prds, world.existing) : undefined;
  const { cancels, notes } = planDestroy(world.existing, only, session.clock.now());
  const shown = { json, timezone: machineZone() };
  if (cancels.length === 0) return reportResult([], [...notes, "There is nothing to cancel."], shown);

  (json ? printAside : print)(renderCancels(cancels, shown.timezone));
  await session.approve(`Cancel ${count(cancels.length, "booking")}?`);
  const job = await world.job();
  const outcomes: Outcome[] = [];
  for (const change of cancels) {
    const outcome = startOutcome(change);
    outcomes.push(outcome);
    await conclude(outcome, () => cancel(job, change, outcome));
  }
  const [{ branch }, defaultBranch] = await Promise.all([session.repo.head(), session.repo.defaultBranch()]);
  if (!job.tracker.sharedClaims && branch !== defaultBranch) {
    notes.push(`Claims are commits on ${defaultBranch}. Run afk destroy there to release any that are left.`);
  }
  return reportResult(outcomes, [...notes, "afk apply books whatever the selection file still lists."], shown);
}
