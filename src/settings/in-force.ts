import { existsSync } from "node:fs";
import { join } from "node:path";
import { machineZone } from "../core/zone.ts";
import type { Config } from "./config.ts";
import { type Given, type Settings, settle } from "./defaults.ts";
import { SELECTION_FILE } from "./files.ts";

async function givenForTonight(root: string): Promise<Given> {
  if (!existsSync(join(root, SELECTION_FILE))) return {};
  const { readGivenSettings } = await import("./selection/read.ts");
  try {
    return readGivenSettings(root, SELECTION_FILE);
  } catch {
    // A broken selection file is `plan`'s to report, and must not keep anyone from cancelling a night.
    return {};
  }
}

/** For commands that need no selection: what tonight.afk.yaml says, else afk.yaml, else the default. It never throws. */
export async function settingsInForce(root: string, { defaults }: Pick<Config, "defaults">): Promise<Settings> {
  const given = await givenForTonight(root);
  return {
    ...settle(given, defaults),
    get timezone() {
      return given.timezone ?? defaults.timezone ?? machineZone();
    },
  };
}
