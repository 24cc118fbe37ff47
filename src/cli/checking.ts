// `afk check` in this process: by hand, or at the end of a night.
import { diagnosticsOf } from "../core/diagnostics.ts";
import { oneLine, sentence } from "../core/text.ts";
import type { LocalSettings } from "../generated/schemas.ts";
import { noteJointCheck } from "../ledger/edits.ts";
import { runsIn } from "../ledger/ledger.ts";
import { checkTogether, type JointResult } from "../run/joint/check.ts";
import { requireSandbox } from "../run/sandbox/probe.ts";
import type { NightCheck } from "../runners/local/announce.ts";
import { inScratch, unbookedRequest } from "../runners/local/scratch.ts";
import { jointCheckOf, knownResult, reportOf } from "../status/joint-report.ts";
import { type PullToCheck, readToCheck } from "../status/to-check.ts";
import type { Session } from "../survey/session.ts";
import { repoPorts } from "../survey/work.ts";
import { jointSummary } from "../views/joint-check.ts";

type StepListener = (line: string) => void;

async function check(session: Session, pulls: PullToCheck[], settings: LocalSettings, say: StepListener) {
  const { repo, clock, worker } = session;
  const { url: repoUrl } = await repo.origin();
  const { timezone } = session.settings;
  const request = unbookedRequest({ prd: pulls[0]?.entry.id ?? "", timezone, repoUrl, settings }, clock.now());
  const [ports] = await Promise.all([repoPorts(session, request), requireSandbox(settings)]);
  return inScratch("The check", { repo, clock, progress: say }, (scratch) =>
    checkTogether(pulls, request, { ...scratch, ...ports, worker, trigger: "", paused() {} }),
  );
}

function record({ ledger, clock }: Session, pulls: PullToCheck[], result: JointResult): Promise<void> {
  const now = clock.now();
  return ledger.update((state) => ({
    subject: `Check ${pulls.map(({ entry }) => entry.id).join(", ")} together`,
    files: pulls.flatMap((pull) => {
      // A new booking may have moved the entry since it was read.
      const { id, night, trigger } = pull.entry;
      const entry = runsIn(state).findLast((run) => run.id === id && run.night === night && run.trigger === trigger);
      return entry ? noteJointCheck(entry, jointCheckOf(pull, pulls, result, now)) : [];
    }),
  }));
}

/** `announce` is called before anything is run, and so not where the ledger has the result already. */
export async function checkPulls(
  session: Session,
  pulls: PullToCheck[],
  settings: LocalSettings,
  say: StepListener,
  announce?: (pulls: PullToCheck[], settings: LocalSettings) => Promise<void>,
) {
  const [baseBranch, base] = await Promise.all([session.repo.baseBranch(), session.repo.baseTip()]);
  const known = knownResult(pulls, base);
  if (known) return reportOf(pulls, known, baseBranch);

  await announce?.(pulls, settings);
  const result = await check(session, pulls, settings, say);
  if (result.baseFails === undefined) await record(session, pulls, result);
  return reportOf(pulls, result, baseBranch);
}

/**
 * A PR that no run has judged needs the inspector, whose cost nobody approved with the night's plan. So that PR, and
 * any that builds on it, is left for a person's `afk check`.
 */
async function checkJudged(session: Session, say: StepListener): Promise<NightCheck | undefined> {
  const { local } = session.config;
  if (!local?.check) return undefined;
  const [pulls, leftOut]: [PullToCheck[], string[]] = [[], []];
  for (const one of await readToCheck(session, []))
    if (one.judge === "whole" || leftOut.includes(one.pull.base)) leftOut.push(one.pull.branch);
    else pulls.push(one);
  const report = await checkPulls(session, pulls, local, say);
  const failing = report.prs.flatMap(({ prd, result }) => (result === "passes" ? [] : prd));
  return pulls.length > 1 || failing.length > 0 ? { line: jointSummary(report), failing } : undefined;
}

/** Gives a line for `notify`, where there is something to say. It never throws, since the night's results stand. */
export async function checkNight(open: () => Promise<Session>, say: StepListener): Promise<NightCheck | undefined> {
  try {
    return await checkJudged(await open(), say);
  } catch (error) {
    const why = sentence(oneLine(diagnosticsOf(error)[0].summary));
    return { line: `The PRs could not be checked together. ${why} To try again: afk check` };
  }
}
