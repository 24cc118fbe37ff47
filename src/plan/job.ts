// From a PRD and a slot to what its runner and the ledger are given.

import type { Plan, QueuedPrd, Selection, Wishes } from "../generated/schemas.ts";
import type { Job, Target, Work } from "../model/job.ts";
import type { Prd } from "../model/prd.ts";
import type { WindowTimes } from "../model/slots.ts";
import { triesAt } from "../model/tries.ts";
import { fingerprintOf } from "../model/wording.ts";
import type { Briefing } from "./changeset.ts";
import type { Existing } from "./existing.ts";
import { backlogOf } from "./queue/work.ts";

export interface PlanContext {
  settings: Pick<Selection, "runner" | "timezone" | "model" | "connectors">;
  /** What the selection asks for single PRDs, by id. */
  wishes?: Record<string, Wishes & Pick<Job, "wait">>;
  existing: Existing;
  target: Target;
  now: number;
  newKey(): string;
}

/** What a plan of a selection's nights knows besides. */
export interface NightContext extends PlanContext {
  /** One for each night, in order. */
  windows: (WindowTimes & { night: string })[];
  queue: Map<string, QueuedPrd>;
  /** A plan that was reviewed earlier, whose slots hold while they are valid. */
  saved?: Plan;
  /** Set where the selection file is somebody else's. */
  teammate?: string;
}

/** When a run takes place. One that `afk run` starts has no window to close. */
export type JobTime = Pick<Job, "night" | "slot" | "closes">;

export function jobOf(parent: Prd, place: JobTime, { settings, wishes, existing, target, newKey }: PlanContext): Job {
  const { model = settings.model, note, unlock, mend, wait } = wishes?.[parent.id] ?? {};
  const work = backlogOf(existing, target.worker).workOf(parent, note);
  return { ...place, key: newKey(), timezone: settings.timezone, model, unlock, mend, wait, target, work };
}

/** An entry of `/afk-worker` has none, as the skills pack expects its eight lines. */
export function briefingOf(work: Work, target: Target): Briefing {
  if (!target.worker.own) return {};
  const { branch, todo, after, failedChecks, reviews, prd } = work;
  const taken = prd.slices.filter((slice) => target.worker.takes(slice));
  return {
    assignment: { branch, todo, after: after?.prd, ...triesAt(failedChecks, reviews) },
    fingerprints: Object.fromEntries(taken.map((slice) => [slice.id, fingerprintOf(slice)])),
  };
}
