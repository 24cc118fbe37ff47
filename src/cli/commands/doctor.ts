import { version } from "../../../package.json";
import { checkThat, problemsOf } from "../../core/checks.ts";
import { refuseIfAny } from "../../core/diagnostics.ts";
import { count } from "../../core/text.ts";
import type { Check, DoctorReport } from "../../generated/schemas.ts";
import { checkGitVersion } from "../../git/checks.ts";
import { RUNNERS } from "../../runners/index.ts";
import { preflight } from "../../survey/preflight.ts";
import { openSession, refuseInCloud } from "../../survey/session.ts";
import { renderChecks } from "../../views/checks.ts";
import { renderDiagnostics } from "../../views/diagnostics.ts";
import { print, printJson, terminal } from "../../views/terminal.ts";
import type { Asks, Reports } from "../command.ts";

export interface DoctorOptions extends Reports, Asks {
  live: boolean;
}

export async function run({ live, json, autoApprove }: DoctorOptions): Promise<number> {
  if (live) refuseInCloud();
  const session = await openSession({ changes: live ? { autoApprove } : undefined });
  const { config, settings, repo } = session;
  const { runner } = settings;
  const versions = `afk ${version}, Node ${process.versions.node}, ${process.platform} ${process.arch}`;
  const checks: Check[] = [];
  const show = (lines: string[]) => {
    terminal.progress();
    if (!json) print(lines);
  };
  const report = (more: Check[]) => {
    checks.push(...more);
    show(renderChecks(more));
  };

  show([config.isSetUp ? `${versions}, runner: ${runner}` : versions, ""]);
  terminal.progress("Checking the repo, GitHub and the runner");
  const git = checkThat("git is new enough", () => checkGitVersion(repo));
  // Before `afk setup` no runner is chosen, so the default runner's checks are left out.
  const ofRepo = config.isSetUp
    ? await preflight(session)
    : await Promise.all([
        checkThat("The repo is set up", () => refuseIfAny(config.trackerProblems)),
        checkThat("origin is a GitHub repo", () => repo.origin()),
      ]);
  report([...ofRepo, await git]);
  if (live && config.isSetUp) report(await (await session.runner(runner)).liveChecks(session.approve));

  const advice = problemsOf(() => (config.isSetUp && RUNNERS[runner].advice?.(config, repo)) || []);
  if (advice.length > 0) show(["", ...renderDiagnostics(advice, "warning")]);
  const failed = checks.filter(({ result }) => result === "failed").length;
  const ok = failed === 0;
  const passed = live ? "All checks passed." : "All checks passed. To try the runner for real: afk doctor --live";
  show(["", ok ? passed : `${count(failed, "check")} failed.`]);
  if (json) printJson({ format: "afk-doctor", version: 1, ok, versions, checks, advice } satisfies DoctorReport);
  return ok ? 0 : 1;
}
