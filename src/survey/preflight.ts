import { checkThat } from "../core/checks.ts";
import { AfkError, refuseIfAny } from "../core/diagnostics.ts";
import { count } from "../core/text.ts";
import type { Check } from "../generated/schemas.ts";
import { checkBranch, checkClean, checkGitLocks, checkPushable, checkSigning } from "../git/checks.ts";
import { CONFIG_PATHS, configChecks } from "../settings/docs/checks.ts";
import { SELECTION_FILE } from "../settings/files.ts";
import type { Session } from "./session.ts";

interface Scope {
  selectionFile?: string;
  /** False leaves out the runner's own checks. */
  runner?: boolean;
}

/** Only a claim that is a commit needs the checkout to be in any particular state. */
function checkoutChecks({ repo, claims }: Session, selectionFile: string): Promise<Check>[] {
  if (claims !== "commits") return [];
  return [
    checkThat("HEAD is on origin's default branch", () => checkBranch(repo)),
    checkThat("The working tree is clean", () => checkClean(repo, selectionFile)),
    checkThat("git has left no lock behind", () => checkGitLocks(repo)),
  ];
}

/** Every check, started together. None throws, so that all failures are shown at once. */
export async function preflight(
  session: Session,
  { selectionFile = SELECTION_FILE, runner = true }: Scope = {},
): Promise<Check[]> {
  const { repo, offline, config, settings } = session;
  const online = (test: () => Promise<unknown>) => (offline ? undefined : test);
  const checks = Promise.all([
    ...checkoutChecks(session, selectionFile),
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
  // Where origin cannot be read, the checks above say why.
  const onOrigin =
    settings.runner === "routines" ? await repo.readOnOrigin(CONFIG_PATHS).catch(() => undefined) : undefined;
  return [
    ...configChecks(
      (path) => repo.readConfigFile(path),
      onOrigin && ((path) => onOrigin.get(path)),
      config,
      settings.runner,
    ),
    ...(await checks),
    ...(await ofRunner),
  ];
}

export async function passPreflight(session: Session, scope: Scope): Promise<void> {
  refuseIfAny((await preflight(session, scope)).flatMap(({ problems }) => problems));
}

/** For the morning's commands. Where they commit, that belongs on top of what the merged PRs have changed. */
export async function checkEditable({ repo, config, claims }: Session): Promise<void> {
  refuseIfAny([...config.problems, ...config.trackerProblems.filter((problem) => !config.problems.includes(problem))]);
  if (claims !== "commits") return;
  await checkBranch(repo);
  await checkGitLocks(repo);
  const behind = await repo.behind();
  if (behind === 0) return;
  throw new AfkError({
    summary: `The checkout is ${count(behind, "commit")} behind origin`,
    detail: "A merged PR may have moved or closed the files that afk is about to edit.",
    fix: "Pull first:",
    command: "git pull --rebase",
  });
}
