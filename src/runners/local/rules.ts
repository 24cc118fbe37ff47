import { AfkError } from "../../core/diagnostics.ts";
import { iso } from "../../core/time.ts";
import type { LocalRequest, LocalSettings } from "../../generated/schemas.ts";
import { sameRepo } from "../../model/job.ts";
import { unapprovedIn } from "../../model/outsiders.ts";
import type { RunnerRules, Trigger, TriggerDifference } from "../runner.ts";

export interface LocalTrigger extends Trigger {
  request: LocalRequest;
}

export const ID_PREFIX = "local_";

export const isOnDemand = (request: LocalRequest): boolean => request.closes === undefined;

/** JSON in which the order of keys does not count. */
export const canonical = (value: unknown): string | undefined =>
  JSON.stringify(value, (_, part) =>
    part?.constructor === Object ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );

function changedSettings(stored: LocalSettings, wanted: LocalSettings): string[] {
  const keys = Object.keys({ ...stored, ...wanted }) as (keyof LocalSettings)[];
  return keys.filter((key) => canonical(stored[key]) !== canonical(wanted[key]));
}

function differences({ enabled, request: stored }: LocalTrigger, wanted: LocalRequest): TriggerDifference[] {
  const settings = changedSettings(stored.settings, wanted.settings);
  const unapproved = unapprovedIn(wanted.outsiders, stored.outsiders);
  const found: [TriggerDifference["field"], string | false][] = [
    ["enabled", !enabled && "It is switched off."],
    ["time", stored.slot !== wanted.slot && `It is set for ${stored.slot}, not ${wanted.slot}.`],
    ["time", stored.closes !== wanted.closes && "Its window ends at another time."],
    ["repo", !sameRepo(stored.repoUrl, wanted.repoUrl) && `It does not clone ${wanted.repoUrl}.`],
    ["model", stored.model !== wanted.model && `It does not use ${wanted.model ?? "the agent's default model"}.`],
    ["prompt", stored.note !== wanted.note && "Its note is not the planned one."],
    ["prompt", canonical(stored.unlock) !== canonical(wanted.unlock) && "It unlocks other paths than planned."],
    ["prompt", stored.mend !== wanted.mend && "Its mend is not as planned."],
    ["outsiders", unapproved.length > 0 && `An outsider has written or changed #${unapproved.join(", #")}.`],
    ["settings", settings.length > 0 && `afk.yaml has changed since it was approved: ${settings.join(", ")}.`],
  ];
  return found.flatMap(([field, message]) => (message ? [{ field, message }] : []));
}

export const NO_SETTINGS = {
  summary: "afk.yaml does not say how to run on this machine",
  fix: "Name the agent and the check:",
  command: "afk setup --runner local",
};

export const localRules: RunnerRules<LocalRequest, LocalTrigger> = {
  name: "local",
  noun: "local booking",
  idPrefix: ID_PREFIX,
  url: () => undefined,
  request({ key, night, slot, closes, timezone, model, unlock, mend, wait, target, work }, keep) {
    if (!target.local) throw new AfkError(NO_SETTINGS);
    const { outsiders } = keep?.request ?? work.prd;
    return {
      runner: "local",
      key,
      prd: work.prd.id,
      night,
      slot: iso(slot),
      ...(closes !== undefined && { closes: iso(closes) }),
      timezone,
      repoUrl: target.repoUrl,
      ...(model && { model }),
      ...(work.note && { note: work.note }),
      ...(unlock && { unlock }),
      ...(mend && { mend }),
      ...(wait && { wait }),
      ...(outsiders && { outsiders }),
      settings: target.local,
    };
  },
  movedTo: (request, slot) => ({ ...request, slot }),
  keyOf: ({ key }) => key,
  substanceOf: (request) => `${canonical({ ...request, key: undefined, slot: undefined, closes: undefined })}`,
  // A run writes its prompts when it starts, from the tracker as it is then.
  promptOf: () => undefined,
  differences,
};
