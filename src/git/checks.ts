// The pre-flight checks that are about git. Each throws an AfkError with its fix.

import { isAbsolute, join, relative, sep } from "node:path";
import { AfkError } from "../core/diagnostics.ts";
import { quietly } from "../core/quietly.ts";
import { count } from "../core/text.ts";
import { firstFew } from "../model/names.ts";
import { refuseUnlessCommittable } from "./commit.ts";
import { NO_IDENTITY, writeCommit } from "./commit-words.ts";
import { awaitUnlocked } from "./git-locks.ts";
import { LEDGER_BRANCH, pushToLedger } from "./remote.ts";
import type { Repo } from "./repo.ts";

/** The first with `merge-tree --write-tree`. */
const OLDEST_GIT = { major: 2, minor: 38 };
/** How many changed files are opened to look for saved plans. An untracked build folder may hold thousands. */
const SNIFFED = 200;

/** A saved plan may have any name, so it is known by how it starts. */
export const SAVED_PLAN = /^\s*\{\s*"format"\s*:\s*"afk-plan"/;

const isSavedPlan = (repo: Repo, path: string) => SAVED_PLAN.test(quietly(() => repo.readConfigFile(path)) ?? "");

async function usersChanges(repo: Repo, selectionFile = ""): Promise<string[]> {
  const selection = isAbsolute(selectionFile) ? relative(repo.root, selectionFile).replaceAll(sep, "/") : selectionFile;
  return (await repo.uncommitted())
    .filter(
      (path) =>
        path !== selection &&
        path !== "afk.yaml" &&
        !path.endsWith(".afk.yaml") &&
        !/^plans\/[^/]*\.afk\.json$/.test(path),
    )
    .filter((path, index) => index >= SNIFFED || !isSavedPlan(repo, path));
}

export async function checkGitVersion({ git }: Pick<Repo, "git">): Promise<void> {
  const [version, major, minor] = (await git.run(["version"])).match(/(\d+)\.(\d+)\S*/) ?? [];
  if (!version || (Number(major) - OLDEST_GIT.major || Number(minor) - OLDEST_GIT.minor) >= 0) return;
  throw new AfkError({
    summary: `git ${version} is too old`,
    detail: "With it, afk cannot tell which branches conflict.",
    fix: `Install git ${OLDEST_GIT.major}.${OLDEST_GIT.minor} or later.`,
  });
}

export async function checkBranch(repo: Repo): Promise<void> {
  const [{ branch }, baseBranch] = await Promise.all([repo.head(), repo.baseBranch()]);
  refuseUnlessCommittable(repo.gitDir, branch, baseBranch);
}

export async function checkClean(repo: Repo, selectionFile?: string): Promise<void> {
  const paths = await usersChanges(repo, selectionFile);
  if (paths.length === 0) return;
  throw new AfkError({
    summary: "The working tree is not clean",
    detail: `Not committed: ${firstFew(paths)}. A worker sees only what is pushed.`,
    fix: "Commit and push these changes, or stash them. To see them:",
    command: "git status",
  });
}

/** A dry run sends nothing. It proves write access, but a rule for the branch shows only on a real push. */
export async function checkPushable(repo: Repo): Promise<void> {
  const [email, { sha }, target] = await Promise.all([repo.email(), repo.head(), repo.pushTarget()]);
  if (!email) throw new AfkError(NO_IDENTITY);
  const result = await pushToLedger(repo.git, target, sha, ["--dry-run"]);
  // HEAD only stands in for a ledger commit. To be told that it is no fast-forward, git had to be let in.
  if (result.ok || /^!\t.*\t\[rejected\]/m.test(result.text)) return;
  throw new AfkError({
    summary: `The ledger branch ${LEDGER_BRANCH} cannot be pushed to origin`,
    output: result.said,
    fix: "Check the network, and that your git credentials may write to the repo.",
  });
}

/** Signs a commit that no branch gets. A routine cannot be deleted, so a locked key must show before one is made. */
export async function checkSigning(repo: Repo): Promise<void> {
  if (!(await repo.signs()) || !(await repo.email())) return;
  const commit = { tree: await repo.git.run(["mktree"]), parents: [], message: "afk\n", signs: true };
  await writeCommit(repo.git, commit, { summary: "git could not sign a commit", fix: "Mend what git reports." });
}

export async function checkGitLocks(repo: Repo): Promise<void> {
  const { branch } = await repo.head();
  const ofBranch = branch ? [join(repo.commonDir, "refs/heads", branch)] : [];
  await awaitUnlocked([join(repo.gitDir, "index"), join(repo.gitDir, "HEAD"), ...ofBranch]);
}

/** Why a queue that is read from this checkout may not be the one that `plan` accepts. */
export async function notesOnCheckout(repo: Repo): Promise<string[]> {
  const [{ branch }, baseBranch, paths] = await Promise.all([repo.head(), repo.baseBranch(), usersChanges(repo)]);
  const where = branch ? `on ${branch}` : "detached";
  return [
    ...(branch === baseBranch
      ? []
      : [`HEAD is ${where}, and workers clone ${baseBranch}: the queue may differ there.`]),
    ...(paths.length === 0
      ? []
      : [
          `The working tree has ${count(paths.length, "uncommitted change")} (${firstFew(paths)}): afk plan needs a clean one.`,
        ]),
  ];
}
