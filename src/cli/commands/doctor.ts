import { count } from "../../core/text.ts";
import type { Check, DoctorReport } from "../../generated/schemas.ts";
import { routinesRunner } from "../../runners/routines/runner.ts";
import { check, outdatedFiles } from "../../settings/docs/checks.ts";
import { preflight } from "../../survey/preflight.ts";
import { openSession, refuseInCloud, type Session } from "../../survey/session.ts";
import { renderChecks } from "../../views/checks.ts";
import { print, printJson, terminal } from "../../views/terminal.ts";
import type { Asks, Reports } from "../command.ts";

export interface DoctorOptions extends Reports, Asks {
  live: boolean;
}

const freshness = ({ repo }: Session): Check =>
  check("The files that afk setup wrote are up to date", outdatedFiles(repo.readConfigFile));

function liveChecks({ clock, repo, config, approve }: Session): Promise<Check[]> {
  const site = async () => ({ repoUrl: (await repo.origin()).url, environment: config.environment });
  return routinesRunner({ clock, terminal, site }).liveChecks(approve);
}

export async function run({ live, json, autoApprove }: DoctorOptions): Promise<number> {
  if (live) refuseInCloud();
  const session = await openSession({ changes: live ? { autoApprove } : undefined });
  const checks: Check[] = [];
  const report = (more: Check[]) => {
    checks.push(...more);
    terminal.progress();
    if (!json) print(renderChecks(more));
  };

  terminal.progress("Checking the repo, GitHub and claude");
  report([...(await preflight(session)), freshness(session)]);
  if (live) report(await liveChecks(session));

  const failed = checks.filter(({ result }) => result === "failed").length;
  const ok = failed === 0;
  if (json) printJson({ format: "afk-doctor", version: 1, ok, checks } satisfies DoctorReport);
  else if (!ok) print(["", `${count(failed, "check")} failed.`]);
  else
    print(["", live ? "All checks passed." : "All checks passed. To try a routine on your account: afk doctor --live"]);
  return ok ? 0 : 1;
}
