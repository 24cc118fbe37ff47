import { v4 as newUuid } from "uuid";
import { bookImported } from "../../apply/import.ts";
import { conclude, startOutcome } from "../../apply/outcomes.ts";
import { gather } from "../../core/diagnostics.ts";
import type { Outcome } from "../../generated/schemas.ts";
import { findByName } from "../../model/names.ts";
import { nightOf, windowOf } from "../../model/night.ts";
import { fits } from "../../model/slots.ts";
import { isReleased } from "../../plan/bookings.ts";
import { importSlot, planImport } from "../../plan/import.ts";
import { askForRoutine, settingsIn, slotIn, triggerIn } from "../../survey/importing.ts";
import { prdNamed } from "../../survey/names.ts";
import { observe, readAccount } from "../../survey/observe.ts";
import { passPreflight } from "../../survey/preflight.ts";
import { targetOf } from "../../survey/review.ts";
import { openSession, refuseInCloud } from "../../survey/session.ts";
import { claimsInTracker } from "../../trackers/tracker.ts";
import { terminal } from "../../views/terminal.ts";
import type { Reports } from "../command.ts";
import { reportResult } from "../ending.ts";

export interface ImportOptions extends Reports {
  prd: string;
  routine: string;
  slot?: string;
}

export async function run(options: ImportOptions): Promise<number> {
  refuseInCloud();
  const [trigger, given] = [triggerIn(options.routine), slotIn(options.slot)];
  const session = await openSession({ changes: { autoApprove: true } });
  const settings = settingsIn(session.repo.root);
  terminal.progress("Checking the repo and the routine");
  const [, existing, routine, target] = await gather([
    passPreflight(session, { service: false }),
    observe(session),
    askForRoutine(session, trigger, given !== undefined),
    targetOf(session),
  ]);
  const prd = prdNamed(options.prd, existing);
  const shown = { json: options.json, timezone: settings.timezone };
  if (existing.entries.some((entry) => entry.id === prd && entry.trigger === trigger && !isReleased(entry))) {
    return reportResult(
      [],
      [`${prd} is booked on this routine already. afk plan shows any repair that it needs.`],
      shown,
    );
  }
  if (routine) existing.account = await readAccount(await session.routines(), []);

  const now = session.clock.now();
  const slot = importSlot(trigger, routine, given, now);
  const window = windowOf(settings);
  const inWindow = slot >= window.opens && fits(slot, window);
  const night = inWindow ? settings.night : nightOf(slot, settings.timezone);
  const trackerClaims = claimsInTracker(await session.tracker(), settings);
  const context = { selection: { ...settings, night }, existing, target, trackerClaims, newUuid };
  const change = planImport(prd, { id: trigger, known: routine }, slot, now, context);

  const effects = await session.effects();
  await effects.tracker.prepare();
  const parent = existing.prds.find(({ id }) => id === prd);
  const clearConnectors = settings.connectors === "none";
  const job = {
    ...effects,
    timezone: settings.timezone,
    parentOf: () => parent,
    armed: new Map(),
    night,
    trackerClaims,
    clearConnectors,
  };
  const outcome: Outcome = { ...startOutcome(change), action: "import" };
  await conclude(outcome, () => bookImported(job, change, routine, outcome));

  const listed = night === settings.night && settings.prds.some((name) => findByName(name, existing.prds)?.id === prd);
  const unlisted = `${prd} is not in ${settings.file} for the night of ${night}. List it there, or that night's apply cancels it.`;
  return reportResult([outcome], listed || outcome.result !== "done" ? [] : [unlisted], shown);
}
