import { reconcile, settleEntry } from "../../apply/reconcile.ts";
import { AfkError } from "../../core/diagnostics.ts";
import { count } from "../../core/text.ts";
import { localDate, machineZone } from "../../core/zone.ts";
import { checkBranch, checkGitLocks, checkPushable } from "../../git/checks.ts";
import type { Repo } from "../../git/repo.ts";
import { routineUrl } from "../../runners/routines/routines.ts";
import { planReconcile } from "../../survey/reconcile.ts";
import { openSession } from "../../survey/session.ts";
import { renderDiffs } from "../../views/diff.ts";
import { sections } from "../../views/layout.ts";
import { renderNotes } from "../../views/notes.ts";
import { print, printAside, terminal } from "../../views/terminal.ts";
import type { Asks, Reports } from "../command.ts";
import { reportResult } from "../ending.ts";

export interface ReconcileOptions extends Reports, Asks {}

/** A markdown tracker is edited in commits, which belong on top of what the merged PRs have changed. */
async function checkCheckout(repo: Repo): Promise<void> {
  await checkBranch(repo);
  await checkGitLocks(repo);
  const behind = await repo.behind();
  if (behind === 0) return;
  throw new AfkError({
    summary: `The checkout is ${count(behind, "commit")} behind origin`,
    detail: "A merged PR may have moved or closed the files that reconcile edits.",
    fix: "Pull first:",
    command: "git pull --rebase",
  });
}

export async function run({ autoApprove, json }: ReconcileOptions): Promise<number> {
  const session = await openSession({ changes: { autoApprove } });
  terminal.progress("Reading the ledger and the tracker");
  const tracker = await session.tracker();
  if (!tracker.sharedClaims) await checkCheckout(session.repo);
  const { replays, notes, ledger } = await planReconcile(session);
  const shown = { json, timezone: machineZone() };
  if (replays.length === 0) return reportResult([], [...notes, "There is nothing to reconcile."], shown);

  await checkPushable(session.repo);
  const today = localDate(session.clock.now(), shown.timezone);
  const diffs = [
    ...(await tracker.preview(replays.flatMap(({ edits }) => edits))),
    ...replays.flatMap((replay) => settleEntry(ledger, replay, today)),
  ];
  const disarms = replays.flatMap(({ disarm }) => (disarm ? `This switches off ${routineUrl(disarm)}` : []));
  (json ? printAside : print)(sections(renderDiffs(diffs), renderNotes(disarms)));
  await session.approve(`Reconcile ${count(replays.length, "run")}?`);

  const outcomes = await reconcile(await session.effects(), replays);
  const { sharedClaims } = tracker;
  const committed = !sharedClaims && replays.some(({ edits }, at) => edits.length && outcomes[at]?.result === "done");
  return reportResult(
    outcomes,
    committed ? [...notes, "Tonight's workers clone origin, so push: git push"] : notes,
    shown,
  );
}
