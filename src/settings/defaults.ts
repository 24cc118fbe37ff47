// A setting comes from the selection file, else from afk.yaml, else from here.
import type { RunnerName, Selection } from "../generated/schemas.ts";
import { DEFAULT_RUNNER, RUNNERS } from "../runners/index.ts";

export interface Settings
  extends Pick<Selection, "timezone" | "window" | "nights" | "model" | "connectors" | "claims"> {
  runner: RunnerName;
}

/** What one file says. A setting that it leaves out, or gives wrongly, is undefined. */
export type GivenSettings = Partial<Omit<Settings, "window">> & { window?: Partial<Settings["window"]> };

export const DEFAULT_WINDOW = { start: "20:00", end: "08:00" };

/** Every setting but the timezone, whose default is slow to look up. The first layer that gives one decides. */
export function settle(...layers: GivenSettings[]): Omit<Settings, "timezone"> {
  const first = <T>(pick: (layer: GivenSettings) => T | undefined): T | undefined =>
    layers.map(pick).find((value) => value !== undefined);
  const runner = first((layer) => layer.runner) ?? DEFAULT_RUNNER;
  const [model, nights] = [first((layer) => layer.model), first((layer) => layer.nights)];
  return {
    runner,
    window: {
      start: first((layer) => layer.window?.start) ?? DEFAULT_WINDOW.start,
      end: first((layer) => layer.window?.end) ?? DEFAULT_WINDOW.end,
    },
    ...(nights !== undefined && { nights }),
    ...(model !== undefined && { model }),
    connectors: first((layer) => layer.connectors) ?? "none",
    claims: first((layer) => layer.claims) ?? (RUNNERS[runner].traits.ownRun ? "ledger" : "tracker"),
  };
}
