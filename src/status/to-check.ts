// The open PRs that `afk check` merges, in the order in which they would be merged.

import { AfkError } from "../core/diagnostics.ts";
import { shortened } from "../core/text.ts";
import { lastJudged } from "../history/doubts.ts";
import { answersFor } from "../history/halts.ts";
import { heldCheck, isCheckedAlone, judgedAlone } from "../history/joint-checks.ts";
import { runsOf } from "../history/runs.ts";
import type { Doubt } from "../model/doubt.ts";
import { type Entry, workerStarted } from "../model/entry.ts";
import type { JointCheck } from "../model/joint-check.ts";
import { findByName, SEE_THE_RUNS } from "../model/names.ts";
import { unlistedPrd } from "../model/prd.ts";
import { knownPrds } from "../plan/desired.ts";
import type { Candidate } from "../run/joint/check.ts";
import type { Session } from "../survey/session.ts";
import { overviewOf } from "./overview.ts";
import { readMorning } from "./read.ts";

export interface PullToCheck extends Candidate {
  title: string;
  /** The PRD's latest run that started, whose entry takes the result. */
  entry: Entry;
  /** The last result of `afk check`, unless the PR has gained commits since. */
  held?: JointCheck;
  /** The tip of the base on which a run saw its newest commit pass. */
  checkedOn?: string;
  /** The doubts that stand, but for those which a new check replaces. */
  doubts: Doubt[];
}

/** A stacked PR comes right after the one beneath it, which comes along even where it was not named. */
function withBeneath(wanted: PullToCheck[], all: PullToCheck[]): PullToCheck[] {
  const ordered = new Set<PullToCheck>();
  function add(one: PullToCheck, above: PullToCheck[]): void {
    const beneath = all.find(({ pull }) => pull.branch === one.pull.base);
    if (beneath && !above.includes(beneath)) add(beneath, [...above, one]);
    ordered.add(one);
  }
  for (const one of wanted) add(one, []);
  return [...ordered];
}

/** With no names, it takes every open PR of a run, except those whose run is under way. */
export async function readToCheck(session: Session, names: string[]): Promise<PullToCheck[]> {
  // Where GitHub cannot be asked, `status` goes on without it, and this must not.
  const open = await (await session.pulls()).open();
  const { morning } = await readMorning(session, { forFile: true, everyPull: true });
  const { existing, shown, works } = morning;
  const { runs: described, mergeOrder } = overviewOf(morning);

  const all = shown.flatMap((latest): PullToCheck | [] => {
    const { id } = latest.entry;
    const [pull, run] = [works.get(id)?.pull, described.find(({ prd }) => prd === id)];
    const runs = runsOf(latest).filter(workerStarted);
    const entry = runs.at(-1);
    if (pull?.state !== "open" || !run || !entry || run.state === "running") return [];
    const prd = existing.prds.find((each) => each.id === id) ?? unlistedPrd(id);
    const work = {
      ...{ kind: "follow-up" as const, todo: [], prd, branch: pull.branch, failedChecks: [], reviews: [] },
      ...{ answers: answersFor(prd, runs), onBranch: run.closed },
    };
    const isJudged = lastJudged(runs) ?? judgedAlone(runs, pull);
    const isCurrent = isCheckedAlone(runs, pull) && !run.doubts.some(({ code }) => code === "base-changed");
    const judge = isJudged ? (isCurrent ? undefined : "check") : "whole";
    const checkedOn = runs.findLast(({ checked }) => checked === pull.sha)?.checkedOn;
    const last = heldCheck(runs, pull);
    // A rival that has been merged is part of the base now, and so of the next check.
    const held = last && {
      ...last,
      clashes: last.clashes.filter(({ number }) => open.some((other) => other.number === number)),
    };
    const doubts = run.doubts.filter(({ code }) => code !== "not-clean" && code !== "base-changed");
    return { pull, work, judge, title: run.title, entry, held, checkedOn, doubts };
  });

  // Only the PRDs of runs have been read, so a name that is not among them may still be a PRD's.
  const known = knownPrds(existing);
  const named = [...new Set(names.map((name) => findByName(name, known)?.id ?? shortened(name, 60)))];
  const lacking = named.filter((id) => !all.some(({ entry }) => entry.id === id));
  if (lacking.length > 0)
    throw new AfkError({ summary: `No finished run has left an open PR for ${lacking.join(", ")}`, ...SEE_THE_RUNS });
  const place = ({ entry }: PullToCheck) =>
    mergeOrder.includes(entry.id) ? mergeOrder.indexOf(entry.id) : mergeOrder.length;
  const wanted = all.filter(({ entry }) => named.length === 0 || named.includes(entry.id));
  return withBeneath(
    wanted.toSorted((a, b) => place(a) - place(b) || a.pull.number - b.pull.number),
    all,
  );
}
