import { checkThat } from "../core/checks.ts";
import { refuseIfAny } from "../core/diagnostics.ts";
import type { Check } from "../generated/schemas.ts";
import { checkPushable, checkSigning } from "../git/checks.ts";
import { RUNNERS } from "../runners/index.ts";
import { SELECTION_FILE } from "../settings/files.ts";
import type { Session } from "./session.ts";

interface PreflightOptions {
  selectionFile?: string;
  /** False leaves out the runner's own checks. */
  runner?: boolean;
}

/** Every check, started together. None throws, so that all failures are shown at once. */
export async function preflight(
  session: Session,
  { selectionFile = SELECTION_FILE, runner = true }: PreflightOptions = {},
): Promise<Check[]> {
  const { repo, offline, config, settings } = session;
  const online = (test: () => Promise<unknown>) => (offline ? undefined : test);
  const ofCheckout = session.claims.checkout?.checks(repo, selectionFile) ?? [];
  const checks = Promise.all([
    checkThat("origin is a GitHub repo", () => repo.origin()),
    checkThat(
      "The ledger branch can be pushed",
      online(() => checkPushable(repo)),
    ),
    checkThat(
      "GitHub can be asked about pull requests",
      online(async () => (await session.pulls()).open()),
    ),
    checkThat("The tracker can be written", online(session.preparations)),
    // It may ask for a passphrase or a touch, which a command that only reads should not.
    ...(session.writes ? [checkThat("git can sign", () => checkSigning(repo))] : []),
  ]);
  const ofRunner = runner && !offline ? session.runner(settings.runner).then((each) => each.checks()) : [];
  const ofFiles = RUNNERS[settings.runner].checks(config, repo);
  return (await Promise.all([ofFiles, ofCheckout, checks, ofRunner])).flat();
}

export async function passPreflight(session: Session, scope: PreflightOptions): Promise<void> {
  refuseIfAny((await preflight(session, scope)).flatMap(({ problems }) => problems));
}

/** For `reconcile` and `answer`. Where they commit, the checkout must already have what the merged PRs changed. */
export async function checkEditable(session: Session): Promise<void> {
  const { config } = session;
  refuseIfAny([...config.problems, ...config.trackerProblems.filter((problem) => !config.problems.includes(problem))]);
  await session.claims.checkout?.requireEditable(session.repo);
}
