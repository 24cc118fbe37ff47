import { existsSync } from "node:fs";
import { join } from "node:path";
import { v4 as newKey } from "uuid";
import { AfkError, gather, refuseIfAny } from "../core/diagnostics.ts";
import { machineZone } from "../core/zone.ts";
import type { Plan } from "../generated/schemas.ts";
import type { Target } from "../model/job.ts";
import { nextNight } from "../model/night.ts";
import { isBooking } from "../plan/changeset.ts";
import { departures } from "../plan/saved.ts";
import { RUNNERS } from "../runners/index.ts";
import { DEFAULT_WINDOW } from "../settings/defaults.ts";
import { ownerOf } from "../settings/selection/owner.ts";
import { type ParsedSelection, readSelection } from "../settings/selection/read.ts";
import { offlineWarnings, outlookOn } from "./outlook.ts";
import { selectionPath } from "./paths.ts";
import { nightIsOver, type PlannedNight, planNight } from "./planning.ts";
import { passPreflight } from "./preflight.ts";
import type { Session } from "./session.ts";

export type Desired = Pick<ParsedSelection, "selection" | "problems"> & Partial<ParsedSelection>;

/** The file that `--file` names, or the default one. */
export const readDesired = ({ repo, clock }: Session, file: string | undefined): Desired =>
  readSelection(repo.root, selectionPath(repo.root, file), () => nextNight(clock.now(), machineZone(), DEFAULT_WINDOW));

export async function targetOf({ repo, config, worker }: Session): Promise<Target> {
  const { slug, url } = await repo.origin();
  return { repo: slug, repoUrl: url, worker, environment: config.environment, local: config.local };
}

/** Adds what the tracker and the runner have to say about these bookings. */
async function annotate(session: Session, { plan, changeset }: PlannedNight): Promise<void> {
  const bookings = changeset.changes.filter(isBooking);
  if (session.offline) plan.cautions.push(...offlineWarnings(session, bookings));
  else if (bookings.length > 0) {
    const [preparations, outlook] = await gather([session.preparations(), outlookOn(session, bookings)]);
    plan.notes.push(...preparations, ...outlook.notes);
    plan.terms = outlook.terms;
    plan.cautions.push(...outlook.warnings);
  }
}

/** Pre-flight and planning side by side: the plan, or everything that stands in its way. */
export async function reviewNight(session: Session, desired: Desired, saved?: Plan): Promise<PlannedNight> {
  const { selection, problems } = desired;
  // These are refused before any slow source is started.
  const over = nightIsOver(desired, session.clock.now());
  if (over) refuseIfAny([over, ...problems]);
  // Past a mistake in the settings, the checks would fail on defaults that nobody chose.
  if (session.config.problems.length > 0 || desired.hidesRunner) refuseIfAny([...session.config.problems, ...problems]);
  const missing = RUNNERS[session.settings.runner].missingSettings?.(session.config) ?? [];
  if (missing.length > 0) refuseIfAny([...missing, ...problems]);

  const planning = Promise.all([targetOf(session), ownerOf(session.repo, selection)]).then(([target, teammate]) =>
    planNight(session, { ...desired, target, newKey, saved, teammate }),
  );
  const [, , planned, difference] = await gather([
    passPreflight(session, { selectionFile: selection.file }),
    Promise.resolve(problems).then(refuseIfAny),
    planning,
    // A checkout that takes claims has passed pre-flight.
    session.claims.inTracker ? [] : session.noteOnCheckout(),
  ]);
  planned.plan.notes.push(...difference);
  await annotate(session, planned);
  return planned;
}

/** The file as it is now, so that an edit since the review is noticed; where it is gone, the plan's copy. */
export function desiredFor(root: string, { selection }: Plan): Desired {
  return existsSync(join(root, selection.file)) ? readSelection(root, selection.file) : { selection, problems: [] };
}

/** Plans again, and goes on only where that gives the changes that were reviewed. */
export async function planAsReviewed(session: Session, desired: Desired, reviewed: Plan): Promise<PlannedNight> {
  const planned = await reviewNight(session, desired, reviewed);
  const moved = departures(reviewed, planned.plan);
  if (moved.length === 0) return planned;
  throw new AfkError({
    summary: "The reviewed plan no longer holds, so nothing was changed",
    detail: moved.map((line) => `${line}.`).join("\n"),
    fix: "Review a fresh one:",
    command: "afk plan",
  });
}
