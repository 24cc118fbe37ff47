// What a person should know before approving some bookings, and the rules of origin that would make them fail.
import { AfkError, gather, refuseIfAny } from "../core/diagnostics.ts";
import { groupBy } from "../core/group.ts";
import type { Diagnostic } from "../generated/schemas.ts";
import { NETWORK } from "../git/fetch.ts";
import { LEDGER_BRANCH } from "../git/remote.ts";
import type { Book, Revise } from "../plan/changeset.ts";
import { unlockedFor } from "../run/clone/locked.ts";
import { RUNNERS } from "../runners/index.ts";
import type { Outlook } from "../runners/runner.ts";
import { unlockWarnings } from "../settings/unlock-warnings.ts";
import type { Session } from "./session.ts";

async function refuseByRules({ repo, pullWriter, settings }: Session, bookings: (Book | Revise)[]): Promise<void> {
  const [writer, email, isSigned, ledger] = await Promise.all([
    pullWriter(),
    repo.email(),
    !RUNNERS[settings.runner].traits.cannotSign && repo.signs(),
    repo.ledgerTip(),
  ]);
  const branches = [
    { branch: LEDGER_BRANCH, isNew: !ledger },
    ...bookings.flatMap(({ assignment }) =>
      assignment ? { branch: assignment.branch, isNew: assignment.todo.length === 0 } : [],
    ),
  ];
  const found = await Promise.all(
    branches.map(async (push) => {
      const rules = await writer.rulesAgainst({ ...push, email, isSigned });
      return rules.map((rule) => ({ ...rule, branch: push.branch }));
    }),
  );
  const byRule = groupBy(found.flat(), ({ demand, url }) => demand + url);
  refuseIfAny(
    [...byRule.values()].map(
      ([{ demand, url, branch }, ...more]): Diagnostic => ({
        summary: `A ruleset of the repo refuses the branch ${branch}${more.length > 0 ? `, and ${more.length} more` : ""}`,
        detail: `It says that ${demand}, so a run could not push its work.`,
        fix: `${branch !== LEDGER_BRANCH && demand.startsWith("its name") ? "Set `branch` in afk.yaml to a pattern that fits. Or exempt" : "Exempt"} the branch, or put yourself on the bypass list: ${url}`,
      }),
    ),
  );
}

/** git keeps no branch `feature/001` beside a branch `feature`. */
async function refuseByNames({ repo }: Session, bookings: (Book | Revise)[]): Promise<void> {
  const folders = bookings.flatMap(({ assignment }) => {
    const parts = assignment?.branch.split("/") ?? [];
    return parts.slice(1).map((_, index) => `refs/heads/${parts.slice(0, index + 1).join("/")}`);
  });
  if (folders.length === 0) return;
  // Where origin cannot be reached, pre-flight says so.
  const { text } = await repo.git.attempt(["ls-remote", "--heads", "origin", ...new Set(folders)], NETWORK);
  const taken = text
    .split(/\s/)
    .find((ref) => folders.includes(ref))
    ?.replace("refs/heads/", "");
  if (!taken) return;
  throw new AfkError({
    summary: `origin has a branch ${taken}, so git allows no branch that starts with ${taken}/`,
    detail: "A run could not push its work.",
    fix: 'Give the branches another start in afk.yaml, such as `branch: "afk/{id}-{title}"`.',
  });
}

/** The warnings that need no network. */
export function offlineWarnings({ repo }: Session, bookings: (Book | Revise)[]): Diagnostic[] {
  const unlock = bookings.flatMap(({ request }) => ("settings" in request ? unlockedFor(request) : []));
  return unlockWarnings(repo.root, unlock);
}

/** A cloud worker pushes as an app, whose right to bypass a rule afk cannot see. So only afk's own runs are refused. */
export async function outlookOn(session: Session, bookings: (Book | Revise)[]): Promise<Outlook> {
  const { runner } = session.settings;
  const requests = bookings.map(({ request }) => request);
  const [outlook] = await gather([
    session.runner(runner).then((each) => each.outlook(requests)),
    RUNNERS[runner].traits.ownRun && refuseByRules(session, bookings),
    refuseByNames(session, bookings),
  ]);
  return { ...outlook, warnings: [...outlook.warnings, ...offlineWarnings(session, bookings)] };
}
