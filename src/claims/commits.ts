import { checkThat } from "../core/checks.ts";
import { AfkError } from "../core/diagnostics.ts";
import { count } from "../core/text.ts";
import type { CheckoutRules, Claims } from "./claims.ts";

// The planner loads this file, and must not load git.
const loadGitChecks = () => import("../git/checks.ts");

const checkout: CheckoutRules = {
  async checks(repo, selectionFile) {
    const { checkBranch, checkClean, checkGitLocks } = await loadGitChecks();
    return Promise.all([
      checkThat("HEAD is on origin's default branch", () => checkBranch(repo)),
      checkThat("The working tree is clean", () => checkClean(repo, selectionFile)),
      checkThat("git has left no lock behind", () => checkGitLocks(repo)),
    ]);
  },

  async requireEditable(repo) {
    const { checkBranch, checkGitLocks } = await loadGitChecks();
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
  },

  async notesAfterCancel(repo) {
    const [{ branch }, baseBranch] = await Promise.all([repo.head(), repo.baseBranch().catch(() => undefined)]);
    if (baseBranch === undefined || branch === baseBranch) return [];
    return [`Claims are commits on ${baseBranch}. Run afk destroy there to release any that are left.`];
  },
};

/** A claim is a commit on the user's default branch, which changes the status in the PRD's file. */
export const commits: Claims = {
  inTracker: true,
  shared: false,
  claimant: (_id, parent) => parent,
  notesOnCheckout: async (repo) => (await loadGitChecks()).notesOnCheckout(repo),
  checkout,
};
