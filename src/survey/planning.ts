import { AfkError, diagnosticsOf, refuseIfAny } from "../core/diagnostics.ts";
import { inZone } from "../core/zone.ts";
import type { Diagnostic, Plan, Selection } from "../generated/schemas.ts";
import { windowOf } from "../model/night.ts";
import { triggersToCheck } from "../plan/bookings.ts";
import type { Existing } from "../plan/existing.ts";
import { makePlan } from "../plan/make-plan.ts";
import type { Target } from "../plan/request.ts";
import type { RoutinesReader } from "../runners/routines/routines.ts";
import { claimsInTracker } from "../trackers/tracker.ts";
import { observe, readAccount, type Sources, UNCHECKED_OFFLINE } from "./observe.ts";

export interface Request {
  selection: Selection;
  /** Where a listed PRD, or the night, stands in the file. */
  sourceOf?(where: number | "night"): Diagnostic["source"];
  target: Target;
  newUuid(): string;
  saved?: Plan;
}

export interface Planned {
  plan: Plan;
  existing: Existing;
}

export function nightIsOver(
  { selection, sourceOf }: Pick<Request, "selection" | "sourceOf">,
  now: number,
): Diagnostic | undefined {
  const { closes } = windowOf(selection);
  if (closes > now) return undefined;
  return {
    summary: `The night of ${selection.night} is over`,
    detail: `Its window closed on ${inZone(closes, selection.timezone).toFormat("ccc d LLL 'at' HH:mm")}.`,
    source: sourceOf?.("night"),
    fix: "Start the next night's file, which keeps your settings:",
    command: "afk init",
  };
}

/** Stale claims made without the ledger name their routine only in a comment. */
const markedTriggers = ({ prds, entries }: Existing, now: number): string[] =>
  prds.flatMap(({ id, mark }) =>
    mark && mark.slot < now && !entries.some((entry) => entry.id === id) ? mark.trigger : [],
  );

/**
 * Reads the world and plans the night. It throws everything that is wrong at once.
 * `listing` is the service's list, where the caller has asked for it already.
 */
export async function planNight(
  sources: Sources,
  request: Request,
  listing?: ReturnType<RoutinesReader["list"]>,
): Promise<Planned> {
  const { selection, sourceOf } = request;
  const over = nightIsOver(request, sources.clock.now());
  if (over) throw new AfkError(over);
  const failures: Diagnostic[] = [];
  const noted = (error: unknown): undefined => {
    failures.push(...diagnosticsOf(error));
  };

  const list = sources.offline ? undefined : (listing ?? sources.routines().then((routines) => routines.list()));
  // Without the service the file can still be checked, so its failure is kept for later.
  const answered = list?.catch(noted);
  const existing = await observe(sources).catch(async (error: unknown) => {
    await answered;
    throw new AfkError(...diagnosticsOf(error), ...failures);
  });
  const listed = await answered;
  if (listed) {
    const now = sources.clock.now();
    const triggers = [
      ...triggersToCheck(existing, selection.night, now),
      ...(listed.cutShort ? markedTriggers(existing, now) : []),
    ];
    existing.account = await readAccount(await sources.routines(), triggers, list).catch(noted);
  }

  const trackerClaims = claimsInTracker(await sources.tracker(), selection);
  const { plan, problems } = makePlan({ ...request, existing, trackerClaims, now: sources.clock.now() });
  refuseIfAny([...failures, ...[...problems].map(([index, problem]) => ({ ...problem, source: sourceOf?.(index) }))]);
  if (sources.offline)
    plan.unchecked = ["claude and the routines", "whether the ledger can be pushed", ...UNCHECKED_OFFLINE];
  return { plan, existing };
}
