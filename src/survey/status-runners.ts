// What the runners say of the runs that have no outcome.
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
