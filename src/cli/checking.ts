// `afk check` in this process: by hand, or at the end of a night.
import type { LocalSettings } from "../generated/schemas.ts";
import { noteJointCheck } from "../ledger/edits.ts";
import { runsIn } from "../ledger/ledger.ts";
import { checkTogether, type JointResult } from "../run/joint/check.ts";
import { requireSandbox } from "../run/sandbox/probe.ts";
import { inScratch, unbookedRequest } from "../runners/local/scratch.ts";
import { jointCheckOf, knownResult, reportOf } from "../status/joint-report.ts";
import { type PullToCheck, readToCheck } from "../status/to-check.ts";
import type { Session } from "../survey/session.ts";
import { readPrd, readWork } from "../survey/work.ts";
import { jointSummary } from "../views/joint-check.ts";

async function check(session: Session, pulls: PullToCheck[], settings: LocalSettings, say: (line: string) => void) {
  const { repo, clock, ledger, config, worker } = session;
  const [tracker, api, pullWriter, { url: repoUrl }] = await Promise.all([
    session.tracker(),
    session.pulls(),
    session.pullWriter(),
    repo.origin(),
    requireSandbox(settings),
  ]);
  const { timezone } = session.settings;
  const request = unbookedRequest({ prd: pulls[0]?.entry.id ?? "", timezone, repoUrl, settings }, clock.now());
  return inScratch("The check", { repo, clock, progress: say }, (scratch) =>
    checkTogether(pulls, request, {
      ...{ ...scratch, ledger, tracker, pulls: api, pullWriter, labels: config.labels, worker, trigger: "" },
      readWork: () => readWork(session, request.prd, request),
      readPrd: () => readPrd(session, request),
      paused() {},
    }),
  );
}

function record({ ledger, clock }: Session, pulls: PullToCheck[], result: JointResult): Promise<void> {
  const now = clock.now();
  return ledger.update((state) => ({
    subject: `chore(afk): check ${pulls.map(({ entry }) => entry.id).join(", ")} together`,
    files: pulls.flatMap((pull) => {
      // A new booking may have moved the entry since it was read.
      const { id, night, trigger } = pull.entry;
      const entry = runsIn(state).findLast((run) => run.id === id && run.night === night && run.trigger === trigger);
      return entry ? noteJointCheck(entry, jointCheckOf(pull, pulls, result, now)) : [];
    }),
  }));
}

interface Checking {
  /** Called before anything is run. */
  announce?(pulls: PullToCheck[], settings: LocalSettings): Promise<void>;
  say(line: string): void;
}

export async function checkPulls(
  session: Session,
  pulls: PullToCheck[],
  settings: LocalSettings,
  { announce, say }: Checking,
) {
  const [baseBranch, base] = await Promise.all([session.repo.baseBranch(), session.repo.baseTip()]);
  const known = knownResult(pulls, base);
  if (known) return reportOf(pulls, known, baseBranch);

  await announce?.(pulls, settings);
  const result = await check(session, pulls, settings, say);
  if (result.baseFails === undefined) await record(session, pulls, result);
  return reportOf(pulls, result, baseBranch);
}

/** It calls no model, since the plan showed none for it. So a PR that no run has judged is left to `afk check`. */
export async function checkNight(session: Session, say: Checking["say"]): Promise<string | undefined> {
  const { local } = session.config;
  if (!local?.check) return undefined;
  const all = await readToCheck(session, []);
  const isUnjudged = (one: PullToCheck | undefined): boolean =>
    one !== undefined &&
    (one.judge === "whole" ||
      isUnjudged(all.slice(0, all.indexOf(one)).find(({ pull }) => pull.branch === one.pull.base)));
  const pulls = all.filter((one) => !isUnjudged(one));
  const report = await checkPulls(session, pulls, local, { say });
  return pulls.length > 1 || !report.passed ? jointSummary(report) : undefined;
}
