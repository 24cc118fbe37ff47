import { v4 as uuid } from "uuid";
import { count } from "../../core/text.ts";
import type { Check, DoctorReport } from "../../generated/schemas.ts";
import { liveTest, skippedSteps, testBody } from "../../runners/routines/live-test.ts";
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

/** Skipped where a check above has failed for want of `claude`, an origin or an environment. */
async function liveChecks(session: Session): Promise<Check[]> {
  const version = await (await session.relay()).version().catch(() => "missing");
  const [origin] = await Promise.all([session.repo.origin(), session.listing()]).catch(() => []);
  const { environment } = session.config;
  if (!origin || !environment) return skippedSteps(version);

  await session.approve("Create a harmless test routine on your account, a year ahead, then arm and disarm it?");
  const body = testBody(session.clock.now(), { environment, repoUrl: origin.url, uuid: uuid() });
  return liveTest(await session.routines(), body, version, terminal);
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
