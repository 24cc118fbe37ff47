import { iso } from "../core/time.ts";
import type { Diagnostic, Plan, Selection } from "../generated/schemas.ts";
import { windowsOf } from "../model/night.ts";
import { cancelsOf } from "./cancels.ts";
import { changeFor, restartOf } from "./changes.ts";
import { type Changeset, documented } from "./changeset.ts";
import { byIds, queueAfterCleanUp, resolveDesired } from "./desired.ts";
import type { NightContext } from "./job.ts";
import { notesOn, ownerNotes } from "./notes.ts";
import { objectionsIn } from "./objections.ts";
import { placeAll, placeAroundOwn } from "./place.ts";
import { finishedRuns, reconcilesBefore } from "./replay.ts";
import { scopeOf } from "./scope.ts";
import { timetableOf } from "./timetable.ts";

export interface PlanInput extends Omit<NightContext, "settings" | "wishes" | "windows" | "queue"> {
  selection: Selection;
}

interface Planned {
  plan: Plan;
  changeset: Changeset;
  /** By place in the selection's list. With any, the plan must not be used. */
  problems: Map<number, Diagnostic>;
}

/** Overflow, warnings and notes are not changes. */
export const hasChanges = (plan: Plan): boolean => plan.changes.length > 0;

/** The changes that bring what exists to what the selection file asks for. */
export function makePlan(input: PlanInput): Planned {
  const { existing, target, now, teammate } = input;
  const windows = windowsOf(input.selection).map(({ night, window }) => ({ night, ...window }));
  const { prds: listed, wishes } = byIds(input.selection, existing);
  const queue = queueAfterCleanUp({ ...input, wishes });
  const context = { ...input, settings: input.selection, wishes, windows, queue };
  const scope = scopeOf(listed, context);
  const excused = new Set([...scope.bookings.keys(), ...scope.held.keys()]);
  const { ids, problems } = resolveDesired(input.selection.prds, { existing, queue, excused, repoUrl: target.repoUrl });
  // Some trackers hold no claims, whatever the setting says.
  const claims = existing.claims.inTracker ? input.selection.claims : "ledger";
  const selection = { ...input.selection, claims, prds: ids, wishes };

  const wanted = ids.filter((id) => !scope.held.has(id));
  const placing = teammate ? placeAroundOwn(wanted, scope, context) : placeAll(wanted, scope.bookings, context);
  const { places, overflow, bookings } = placing;
  const cancels = cancelsOf(placing, context);
  const restarts = [...bookings.values()].flatMap((booking) => restartOf(booking, context) ?? []);
  const changes = [...places].flatMap(([prd, place]) => changeFor(prd, place, bookings.get(prd), context) ?? []);
  const objectionTo = objectionsIn(placing, cancels, context);
  for (const [index, prd] of listed.entries()) {
    const problem = problems.get(index) ?? objectionTo(prd);
    if (problem) problems.set(index, problem);
  }

  const timetable = timetableOf(placing, changes, context);
  const plan: Plan = {
    format: "afk-plan",
    version: 1,
    repo: target.repo,
    night: selection.night,
    opens: iso(Math.min(...windows.map(({ opens }) => opens))),
    closes: iso(Math.max(...windows.map(({ closes }) => closes))),
    selection,
    timetable,
    changes: [...cancels, ...restarts, ...changes].map(documented),
    overflow,
    warnings: [...places.keys(), ...overflow].flatMap(
      (prd) => queue.get(prd)?.warnings.map((warning) => ({ prd, warning })) ?? [],
    ),
    cautions: [],
    notes: [...ownerNotes(selection.file, teammate), ...notesOn(scope, ids, context)],
    unchecked: [],
  };
  const tidied = changes.some(({ action }) => action === "create") ? finishedRuns(context) : [];
  const changeset: Changeset = {
    changes: [...cancels, ...restarts, ...tidied, ...reconcilesBefore(changes, existing, now), ...changes],
    notes: [],
    timezone: selection.timezone,
    clearConnectors: selection.connectors === "none",
    nights: { opens: new Map(windows.map(({ night, opens }) => [night, opens])), slots: timetable },
  };
  return { plan, changeset, problems };
}
