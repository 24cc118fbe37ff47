import { machineZone } from "../../core/zone.ts";
import { readNight } from "../../settings/selection/values.ts";
import { openSession } from "../../survey/session.ts";
import { readStatus } from "../../survey/status.ts";
import { renderStatus } from "../../views/status.ts";
import { print, printJson, terminal } from "../../views/terminal.ts";
import type { Reads, Reports } from "../command.ts";

export interface StatusOptions extends Reports, Reads {
  night?: string;
}

export async function run({ night: typed, offline, json }: StatusOptions): Promise<number> {
  const night = typed === undefined ? undefined : readNight(typed);
  const session = await openSession({ offline });
  terminal.progress("Reading the ledger and the tracker");
  const remoteTracker = session.config.tracker === "github";
  const report = await readStatus(session, { night, timezone: machineZone(), remoteTracker });
  if (json) printJson(report);
  else print(renderStatus(report, night));
  return 0;
}
