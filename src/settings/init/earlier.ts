// What a new selection file takes over from the user's last one.
import { machineZone } from "../../core/zone.ts";
import type { Selection, Wishes } from "../../generated/schemas.ts";
import { findByName, type Named } from "../../model/names.ts";
import { DEFAULT_RUNNER } from "../../runners/index.ts";
import { DEFAULT_WINDOW, type GivenSettings } from "../defaults.ts";
import type { ParsedSelection } from "../selection/read.ts";
import { readWindow, readZone } from "../selection/values.ts";

export interface Earlier {
  /** The settings that the user chose. */
  given: GivenSettings;
  selection?: Selection;
}

/** `init` spells out the machine's zone and the usual window, so those are nobody's choice and give way to afk.yaml. */
export function earlierFile({ given, selection }: ParsedSelection, defaults: GivenSettings): Earlier {
  const isUsualWindow = given.window?.start === DEFAULT_WINDOW.start && given.window.end === DEFAULT_WINDOW.end;
  return {
    selection,
    given: {
      ...given,
      timezone: defaults.timezone && given.timezone === machineZone() ? undefined : given.timezone,
      window: isUsualWindow ? undefined : given.window,
    },
  };
}

/** A record does not say which file each setting came from, so afk.yaml beats it. */
export function earlierRecord(selection: Selection | undefined, defaults: GivenSettings): Earlier {
  if (!selection) return { given: {} };
  const { timezone, window, model, connectors, claims, runner = DEFAULT_RUNNER } = selection;
  const given: GivenSettings = {
    timezone: defaults.timezone ? undefined : readZone(timezone),
    window: (defaults.window?.start ?? defaults.window?.end) ? undefined : readWindow(`${window.start}-${window.end}`),
    runner: defaults.runner ? undefined : runner,
    // These were chosen for the record's runner, so they lapse where afk.yaml names another.
    ...(runner === (defaults.runner ?? runner) && {
      model: defaults.model ? undefined : model,
      connectors: defaults.connectors ? undefined : connectors,
      claims: defaults.claims ? undefined : claims,
    }),
  };
  return { given, selection };
}

/** Each PRD's model and note, by id, from the first of the selections that lists it. */
export function keptWishes(prds: Named[], selections: (Selection | undefined)[]): Map<string, Wishes> {
  const kept = new Map<string, Wishes>();
  for (const selection of selections.toReversed()) {
    const wishes = new Map(Object.entries(selection?.wishes ?? {}));
    for (const name of selection?.prds ?? []) {
      const [id, wished] = [findByName(name, prds)?.id, wishes.get(name)];
      if (id !== undefined && wished) kept.set(id, wished);
      else if (id !== undefined) kept.delete(id);
    }
  }
  return kept;
}
