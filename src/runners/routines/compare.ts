import { iso, MINUTE } from "../../core/time.ts";
import type { RoutineBody } from "../../generated/schemas.ts";
import { sameRepo } from "../../model/job.ts";
import type { TriggerDifference } from "../runner.ts";
import { eventOf } from "./request.ts";
import type { Routine } from "./routines.ts";

/** The service spreads its starts, so a sound `next_run_at` may be this long after the slot. */
export const START_DELAY = 20 * MINUTE;

function wrongTime({ enabled, runOnceAt, nextRunAt }: Routine, slot: number): string | undefined {
  if (runOnceAt === undefined) return "It has no time to run at.";
  if (iso(runOnceAt) !== iso(slot)) return `It is set for ${iso(runOnceAt)}, not ${iso(slot)}.`;
  if (!enabled) return undefined;
  if (nextRunAt === undefined) return "The service shows no next run.";
  const onTime = nextRunAt >= slot - MINUTE && nextRunAt <= slot + START_DELAY;
  return onTime ? undefined : `Its next run is at ${iso(nextRunAt)}, not ${iso(slot)}.`;
}

/** The service may show an alias such as "opus" as the model's full name, and a name with its date. */
function isSameModel(asked = "default", shown = "default"): boolean {
  const [name, size] = asked.toLowerCase().split("[");
  const [full = "", shownSize] = shown.toLowerCase().split("[");
  if (size !== shownSize) return false;
  const family = full.match(/^claude-(?:\d+-)*([a-z]+)/)?.[1];
  return [full, full.replace(/-\d{8}$/, ""), family].includes(name);
}

/** Every way in which the routine would not run as the body says. */
export function differences(
  routine: Routine,
  body: RoutineBody,
  options: { clearConnectors: boolean },
): TriggerDifference[] {
  const { environment_id: environment, session_context: context } = body.job_config.ccr;
  const repoUrl = context.sources[0]?.git_repository.url;
  const { model } = context;
  const found: [TriggerDifference["field"], string | false | undefined][] = [
    ["enabled", !routine.enabled && "It is switched off."],
    ["time", wrongTime(routine, Date.parse(body.run_once_at))],
    [
      "prompt",
      routine.prompt?.trim() !== eventOf(body)?.message.content.trim() && "Its prompt is not the planned one.",
    ],
    ["repo", !sameRepo(routine.repoUrl, repoUrl) && `It does not clone ${repoUrl}.`],
    ["environment", routine.environment !== environment && `It does not run in ${environment}.`],
    ["model", !isSameModel(model, routine.model) && `It does not use ${model ?? "the default model"}.`],
    [
      "connectors",
      options.clearConnectors &&
        routine.connectors.length > 0 &&
        `It has connectors: ${routine.connectors.join(", ")}.`,
    ],
  ];
  return found.flatMap(([field, message]) => (message ? [{ field, message }] : []));
}
