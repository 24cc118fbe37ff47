// What a run of a PRD would do, given all that earlier runs have left.

import { groupBy } from "../../core/group.ts";
import { memo, once } from "../../core/memo.ts";
import { standingDoubts, toldSoFar } from "../../history/doubts.ts";
import { answersFor } from "../../history/halts.ts";
import { historiesIn, type PrdHistory } from "../../history/prd.ts";
import { runsIn } from "../../ledger/ledger.ts";
import { branchName } from "../../model/branch.ts";
import { type Entry, workerStarted } from "../../model/entry.ts";
import type { Work } from "../../model/job.ts";
import { idKey, type Prd } from "../../model/prd.ts";
import type { Worker } from "../../model/worker.ts";
import type { Existing } from "../existing.ts";
import { mendsFor, stepsThatWait } from "./follow-up.ts";
import { type PrdProgress, progressOf } from "./progress.ts";

/** Gives the branch that a PRD's next run works on. A PR that was merged or closed is not revived. */
function branchesIn(existing: Existing): (prd: Prd, history: PrdHistory) => string {
  const nameOf = (prd: Prd) => branchName(prd, existing.naming?.branch);
  // The PRD `notes` with the title "Notes export" gets the same name as the PRD `notes-export`.
  const byName = once(() => groupBy(existing.prds, nameOf));
  return (prd, { open, usedBranches }) => {
    if (open) return open.branch;
    const name = nameOf(prd);
    const isAnothers = (branch: string) =>
      (branch !== name && byName().has(branch)) ||
      runsIn(existing).some((run) => run.id !== prd.id && workerStarted(run) && run.assignment?.branch === branch);
    // Namesakes may be booked together, so they share out the numbers: of two, one takes 1, 3, 5 and the other 2, 4, 6.
    const namesakes =
      byName()
        .get(name)
        ?.filter(({ id }) => id !== prd.id) ?? [];
    for (let number = namesakes.filter(({ id }) => id < prd.id).length + 1; ; number += namesakes.length + 1) {
      const branch = number === 1 ? name : `${name}-${number}`;
      if (!usedBranches.has(branch) && !isAnothers(branch)) return branch;
    }
  };
}

export interface Backlog {
  /** Undefined where the tracker does not have it. */
  progress(prd: string): PrdProgress | undefined;
  progressOf(prd: Prd): PrdProgress;
  /** The PRDs that block it and are not finished, without those that another of them waits for anyway. */
  basesOf(prd: Prd): string[];
  /** What a run would do if it started now. A booking that has not started makes no difference. */
  workOf(prd: Prd, note?: string): Work;
}

export function backlogOf(existing: Existing, worker: Worker): Backlog {
  const historyOf = historiesIn(existing);
  const branchOf = branchesIn(existing);
  const parents = new Map(existing.prds.map((prd) => [prd.id, prd]));
  const canRun = (prd: Prd) => worker.forecast(prd).order.length > 0;

  const progressFor = memo((parent: Prd) => progressOf(parent, historyOf(parent.id), worker));
  function progress(id: string): PrdProgress | undefined {
    const parent = parents.get(id);
    return parent && progressFor(parent);
  }
  const blockersOf = (prd: Prd | undefined): string[] =>
    prd?.blockers.flatMap((blocker) => (blocker.kind === "prd" && !progress(blocker.id)?.finished ? blocker.id : [])) ??
    [];

  function basesOf(prd: Prd): string[] {
    const direct = [...new Set(blockersOf(prd))];
    if (direct.length < 2) return direct;
    const beneath = new Set(direct.flatMap((id) => blockersOf(parents.get(id))));
    for (const id of beneath) for (const next of blockersOf(parents.get(id))) beneath.add(next);
    const top = direct.filter((id) => !beneath.has(id));
    return top.length > 0 ? top : direct;
  }

  /** The branch of the PRD's last run up to that time. */
  const branchAt = (prd: string, time: number) =>
    historyOf(prd).runs.findLast(({ assignment, slot = 0 }) => assignment && slot <= time)?.assignment?.branch;

  /** The branch that this run started from. The PRD beneath may have another branch by now, which does not count. */
  function stackedOn({ assignment, startedAt, slot }: Entry): Work["after"] {
    const prd = assignment?.after;
    const branch = prd && branchAt(prd, startedAt ?? slot ?? Infinity);
    return prd && branch ? { prd, branch } : undefined;
  }

  function toStackOn(parent: Prd): Work["after"] {
    const base = progress(basesOf(parent)[0] ?? "");
    if (!base) return undefined;
    const { prd, history } = base;
    if (history.open || canRun(prd) || history.merged.size === 0)
      return { prd: prd.id, branch: branchOf(prd, history) };
    // Its work is merged: into the default branch, which needs no stacking, or into the PR beneath it.
    const branch = history.mergedInto && branchAt(prd.id, Infinity);
    return branch ? { prd: prd.id, branch } : undefined;
  }

  function workOf(parent: Prd, note?: string): Work {
    const { history, halts, prd } = progressFor(parent);
    const { open } = history;
    const answers = answersFor(prd, history.runs);
    const build: Work = { kind: "build", todo: [], prd, branch: "", failedChecks: [], reviews: [], answers, note };
    if (!worker.own) return build;
    build.base = existing.naming?.base;
    const last = history.runs.findLast(({ told }) => told);
    // What was said about a PR that has been merged or closed ends with it.
    build.told = last?.pr ? undefined : last?.told;
    if (!open) return { ...build, branch: branchOf(prd, history), after: toStackOn(parent) };

    const { branch, pull, runs } = open;
    const state = pull && existing.delivered?.states.get(pull.number);
    const mends = state ? mendsFor(state, open, note) : build;
    // A branch with no PR needs one more run even where every slice is on it, since that run opens the PR.
    const hasSlices = canRun(prd) || (!pull && halts.every(({ answer }) => answer));
    const doubted = { ...open, prd: parent, approvedAt: state?.approvedAt };
    const doubts = standingDoubts(doubted);
    const todo = [...mends.todo];
    if (hasSlices) todo.push("slices");
    if (doubts.length > 0 && worker.isChecked && !stepsThatWait(runs).includes("doubts")) todo.push("doubts");
    const onBranch = prd.slices.map(({ id }) => id).filter((id) => open.slices.has(idKey(id)));
    const after = runs[0] && stackedOn(runs[0]);
    return {
      ...build,
      ...mends,
      kind: "follow-up",
      todo,
      branch,
      pull,
      onBranch,
      doubts,
      after,
      told: toldSoFar(doubted),
    };
  }

  return { progress, progressOf: progressFor, basesOf, workOf };
}
