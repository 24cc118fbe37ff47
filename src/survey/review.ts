import { v4 as newUuid } from "uuid";
import { gather, refuseIfAny } from "../core/diagnostics.ts";
import { machineZone } from "../core/zone.ts";
import type { Plan } from "../generated/schemas.ts";
import { nextNight } from "../model/night.ts";
import type { Target } from "../plan/request.ts";
import { outdatedFiles } from "../settings/docs/checks.ts";
import { type ParsedSelection, readSelection } from "../settings/selection/read.ts";
import { DEFAULT_WINDOW } from "../settings/selection/values.ts";
import { selectionPath } from "./paths.ts";
import { nightIsOver, type Planned, planNight } from "./planning.ts";
import { passPreflight } from "./preflight.ts";
import type { Session } from "./session.ts";

export type Desired = Pick<ParsedSelection, "selection" | "problems"> & Partial<ParsedSelection>;

/** The file that `--file` names, or the default one. */
export const readDesired = ({ repo, clock }: Session, file: string | undefined): Desired =>
  readSelection(repo.root, selectionPath(repo.root, file), () => nextNight(clock.now(), machineZone(), DEFAULT_WINDOW));

/** Pre-flight refuses a repo with no environment, so the empty one never reaches a routine. */
export async function targetOf({ repo, config }: Session): Promise<Target> {
  const { slug, url } = await repo.origin();
  return { repo: slug, repoUrl: url, environment: config.environment ?? "", worker: config.worker };
}

/** Pre-flight and planning side by side: the plan, or everything that stands in its way. */
export async function reviewNight(session: Session, desired: Desired, saved?: Plan): Promise<Planned> {
  // A night that is over is refused before any slow source is started.
  const over = nightIsOver(desired, session.clock.now());
  if (over) refuseIfAny([over, ...desired.problems]);
  const [, , planned] = await gather([
    passPreflight(session, { selectionFile: desired.selection.file }),
    Promise.resolve(desired.problems).then(refuseIfAny),
    targetOf(session).then((target) =>
      planNight(session, { ...desired, target, newUuid, saved }, session.offline ? undefined : session.listing()),
    ),
  ]);

  const { plan } = planned;
  if (!session.offline && plan.changes.some(({ action }) => action !== "cancel"))
    plan.notes.push(...(await session.preparations()));
  const outdated = outdatedFiles((path) => session.repo.readConfigFile(path));
  plan.notes.push(...outdated.map(({ summary }) => `${summary}. afk setup renews it.`));
  return planned;
}
