import { AfkError, diagnosticsOf, refuseIfAny } from "../core/diagnostics.ts";
import { inZone } from "../core/zone.ts";
import type { Diagnostic, Plan } from "../generated/schemas.ts";
import { windowsOf } from "../model/night.ts";
import { entriesToCheck } from "../plan/bookings.ts";
import type { Changeset } from "../plan/changeset.ts";
import type { Existing } from "../plan/existing.ts";
import { makePlan, type PlanInput } from "../plan/make-plan.ts";
import { RUNNERS } from "../runners/index.ts";
import { cancelledTriggers, markedTriggers, runnersOf, unrecordedBookings, withAccount } from "./account.ts";
import { observe, type Sources, UNCHECKED_OFFLINE } from "./observe.ts";

interface NightRequest extends Omit<PlanInput, "existing" | "now"> {
  /** Where a listed PRD, or the night, stands in the file. */
  sourceOf?(where: number | "night"): Diagnostic["source"];
}

/** What a command is about to do, and the world that this rests on. */
export interface Surveyed {
  changeset: Changeset;
  existing: Existing;
}

export interface PlannedNight extends Surveyed {
  plan: Plan;
}

export function nightIsOver(
  { selection, sourceOf }: Pick<NightRequest, "selection" | "sourceOf">,
  now: number,
): Diagnostic | undefined {
  const last = windowsOf(selection).at(-1);
  if (!last || last.window.closes > now) return undefined;
  return {
    summary: `The night of ${last.night} is over`,
    detail: `Its window closed on ${inZone(last.window.closes, selection.timezone).toFormat("ccc d LLL 'at' HH:mm")}.`,
    source: sourceOf?.("night"),
    fix: "Start the next night's file, which keeps your settings:",
    command: "afk init",
  };
}

/** Reads the world and plans the selection's nights. It throws everything that is wrong at once. */
export async function planNight(sources: Sources, request: NightRequest): Promise<PlannedNight> {
  const { selection, sourceOf } = request;
  const { runner } = selection;
  // The runner is slow, so it is asked first. If it fails, that is reported together with the file's own problems.
  const listed = sources.offline
    ? []
    : sources
        .runner(runner)
        .then((each) => each.list())
        .then(() => [], diagnosticsOf);
  const observed = await observe(sources, { only: selection.prds }).catch(async (error: unknown) => {
    throw new AfkError(...diagnosticsOf(error), ...(await listed));
  });
  // A booking of this clone that the ledger lacks was replaced if its PRD has another entry, and otherwise was lost.
  const lost = unrecordedBookings(sources, observed.entries)
    .filter(({ prd }) => !observed.entries.some(({ id }) => id === prd))
    .map(({ trigger }) => trigger);
  const cancelled = cancelledTriggers(observed, sources.clock.now());
  const inquiry = {
    runners: [runner, ...runnersOf(lost)],
    optional: runnersOf(cancelled),
    entries: entriesToCheck(observed, sources.clock.now(), selection.night),
    mentioned: [...lost, ...cancelled, ...markedTriggers(observed)],
  };
  const unlisted = await listed;
  const { existing, failures } =
    sources.offline || unlisted.length > 0
      ? { existing: observed, failures: unlisted }
      : await withAccount(sources, observed, inquiry);

  const { plan, changeset, problems } = makePlan({ ...request, existing, now: sources.clock.now() });
  refuseIfAny([...failures, ...[...problems].map(([index, problem]) => ({ ...problem, source: sourceOf?.(index) }))]);
  if (sources.offline) {
    plan.unchecked = [RUNNERS[runner].words.uncheckedOffline, "whether the ledger can be pushed", ...UNCHECKED_OFFLINE];
  }
  return { plan, changeset, existing };
}
