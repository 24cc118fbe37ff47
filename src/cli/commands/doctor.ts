import { version } from "../../../package.json";
import { checkOf, checkThat, problemsOf } from "../../core/checks.ts";
import { count } from "../../core/text.ts";
import type { Check, DoctorReport } from "../../generated/schemas.ts";
import { checkGitVersion } from "../../git/checks.ts";
import { RUNNERS } from "../../runners/index.ts";
import { preflight } from "../../survey/preflight.ts";
import { openSession, refuseInCloud } from "../../survey/session.ts";
import { renderChecks } from "../../views/checks.ts";
import { renderDiagnostics } from "../../views/diagnostics.ts";
import { print, printJson, terminal } from "../../views/terminal.ts";
import type { OptionsOf } from "../table.ts";

export async function run({ live, json, autoApprove }: OptionsOf<"doctor">): Promise<number> {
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

  // Before `afk setup` no runner is chosen, and a mistake in afk.yaml may hide which one is.
  const hasRunner = config.isSetUp && config.problems.length === 0;
  show([hasRunner ? `${versions}, runner: ${runner}` : versions, ""]);
  terminal.progress("Checking the repo, GitHub and the runner");
  const git = checkThat("git is new enough", () => checkGitVersion(repo));
  const ofRepo = hasRunner
    ? await preflight(session)
    : await Promise.all([
        config.problems.length > 0
          ? checkOf("afk.yaml can be read", config.problems)
          : checkOf("The repo is set up", config.trackerProblems),
        checkThat("origin is a GitHub repo", () => repo.origin()),
      ]);
  report([...ofRepo, await git]);
  if (live && hasRunner) report(await (await session.runner(runner)).liveChecks(session.approve));

  const advice = problemsOf(() => (hasRunner && RUNNERS[runner].advice?.(config, repo)) || []);
  if (advice.length > 0) show(["", ...renderDiagnostics(advice, "warning")]);
  const failed = checks.filter(({ result }) => result === "failed").length;
  const ok = failed === 0;
  const passed = live ? "All checks passed." : "All checks passed. To try the runner for real: afk doctor --live";
  show(["", ok ? passed : `${count(failed, "check")} failed.`]);
  if (json) printJson({ format: "afk-doctor", version: 1, ok, versions, checks, advice } satisfies DoctorReport);
  return ok ? 0 : 1;
}
