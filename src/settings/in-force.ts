import { existsSync } from "node:fs";
import { join } from "node:path";
import { machineZone } from "../core/zone.ts";
import type { Repo } from "../git/repo.ts";
import type { Config } from "./config.ts";
import { type GivenSettings, type Settings, settle } from "./defaults.ts";
import { SELECTION_FILE } from "./files.ts";
import { ownerOf } from "./selection/owner.ts";

async function givenForTonight(repo: Repo): Promise<GivenSettings> {
  if (!existsSync(join(repo.root, SELECTION_FILE))) return {};
  const { readGivenSettings } = await import("./selection/read.ts");
  try {
    const given = readGivenSettings(repo.root, SELECTION_FILE);
    const { owner, runner, claims, model, connectors } = given;
    // Finding the owner costs a git command or two, which is spared where the file sets only times.
    const matters = (owner ?? runner ?? claims ?? model ?? connectors) !== undefined;
    return matters && (await ownerOf(repo, { file: SELECTION_FILE, owner })) ? {} : given;
  } catch {
    // A broken selection file is `plan`'s to report, and must not keep anyone from cancelling a night.
    return {};
  }
}

/** For commands that need no selection: the user's own tonight.afk.yaml, else afk.yaml, else the default. */
export async function settingsInForce(repo: Repo, { defaults }: Pick<Config, "defaults">): Promise<Settings> {
  const given = await givenForTonight(repo);
  return { ...settle(given, defaults), timezone: given.timezone ?? defaults.timezone ?? machineZone() };
}
