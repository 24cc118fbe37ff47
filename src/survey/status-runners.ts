// What the runners say of the runs that have no outcome.
import { MINUTE } from "../core/time.ts";
import type { Entry } from "../model/entry.ts";
import type { Sighting } from "../plan/morning/facts.ts";
import { isLocal } from "../plan/morning/sighting.ts";
import type { RunReport } from "../runners/runner.ts";
import type { Sources } from "./observe.ts";
import { gapOf } from "./status-pulls.ts";

/** Asks the routines service about one trigger. Undefined leaves it unasked. */
export type AskService = (trigger: string) => Promise<RunReport | undefined>;

export const askService =
  (sources: Sources): AskService =>
  async (trigger) =>
    (await sources.runner("routines")).report(trigger);

/** Each look at a routine costs a little of the account's usage. */
const BETWEEN_LOOKS = 20 * MINUTE;

/** For following a night: it repeats its last answer between looks, and for good once the run has ended. */
export function sparingly(ask: AskService, clock: Sources["clock"]): AskService {
  const asked = new Map<string, { at: number; report?: RunReport }>();
  return async (trigger) => {
    const [last, now] = [asked.get(trigger), clock.now()];
    if (last && (last.report?.state === "ended" || now - last.at < BETWEEN_LOOKS)) return last.report;
    // A look that fails counts too.
    asked.set(trigger, { ...last, at: now });
    const report = await ask(trigger);
    asked.set(trigger, { at: now, report });
    return report;
  };
}

async function onThisMachine(sources: Sources, id: string): Promise<Sighting | undefined> {
  const runner = await sources.runner("local");
  const [trigger, report] = await Promise.all([runner.get(id), runner.report(id)]);
  if (!trigger) return undefined;
  const closes = trigger.request && "runner" in trigger.request ? trigger.request.closes : undefined;
  return { ...report, unattended: trigger.unattended, closes: closes ? Date.parse(closes) : undefined };
}

/** Asking about a routine starts `claude`, so that is kept for the user's own runs whose slot has passed. */
export async function readSightings(
  entries: Entry[],
  sources: Sources,
  ask: AskService,
  gaps: Set<string>,
): Promise<Map<string, Sighting>> {
  const sightings = new Map<string, Sighting>();
  for (const entry of entries) {
    const { id, trigger, mine, outcome, missed, slot = 0 } = entry;
    if (!trigger || outcome || missed) continue;
    if (!isLocal(entry) && (!mine || slot > sources.clock.now())) continue;
    if (!isLocal(entry) && sources.offline) {
      gaps.add("what the service says of the runs with no result");
      continue;
    }
    const sighting = await (isLocal(entry) ? onThisMachine(sources, trigger) : ask(trigger)).catch((error) => {
      gaps.add(gapOf("what the runner says of the runs with no result", error));
    });
    if (sighting) sightings.set(id, sighting);
  }
  return sightings;
}

/** Their states alone, without the paths and logs that their words may hold. */
export const wordless = (sightings: Map<string, Sighting>): Map<string, Sighting> =>
  new Map([...sightings].map(([id, seen]) => [id, { ...seen, reason: undefined, url: undefined }]));
