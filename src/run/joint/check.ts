// `afk check`: merges open PRs into the base in a throwaway clone, and runs the clean check on them together.

import { memo } from "../../core/memo.ts";
import { joined, shortened } from "../../core/text.ts";
import type { LocalRequest } from "../../generated/schemas.ts";
import type { Usage } from "../../model/entry.ts";
import type { Work } from "../../model/job.ts";
import type { JointCheck } from "../../model/joint-check.ts";
import type { Pull } from "../../model/pull.ts";
import { sumOfUsage } from "../budget.ts";
import { sortChange } from "../change/sorted.ts";
import { cleanCheck } from "../check/clean.ts";
import { tellingLine } from "../check/symptoms.ts";
import { fetchCommit, readBranches } from "../clone/branches.ts";
import { commitOf, treeOf } from "../clone/commits.ts";
import { mergedTree } from "../clone/merge.ts";
import type { Context, Run } from "../context.ts";
import { doubtsOf } from "../doubts.ts";
import { clearClones, enter } from "../enter.ts";
import { Halt } from "../halt.ts";
import { isInspected } from "../judgement.ts";
import { openLog } from "../log.ts";
import type { RunPorts } from "../ports.ts";
import type { RunProgress } from "../progress.ts";
import { forOthers } from "../secrets.ts";
import { cleanFailureOf } from "../steps/clean-check.ts";
import { inspection } from "../steps/inspection.ts";
import { oldTests } from "../steps/old-tests.ts";
import { proof } from "../steps/proof.ts";
import { retrier, watchForHalt } from "../waiting.ts";
import { type Sifted, sift, type Trial } from "./sift.ts";

export interface Candidate {
  pull: Pull;
  /** Its PRD, with the slices that the branch holds. */
  work: Work;
  /** `whole` where no run has judged it, as with a cloud worker's. `check` where it has changed since one did. */
  judge?: "whole" | "check";
}

export interface JointResult extends Sifted<Candidate> {
  base: string;
  alone: Map<Candidate, NonNullable<JointCheck["alone"]>>;
  usage: Usage;
}

const namesOf = (candidates: Candidate[]): string => candidates.map(({ pull }) => `#${pull.number}`).join(" + ");

/** Judges one PR as its run would, but changes nothing and sends nothing back to an agent. */
async function judgeAlone(joint: Run, { pull, work, judge }: Candidate) {
  const on = (await readBranches(joint.clone)).tips.get(pull.base);
  const tree = on && (await mergedTree(joint.clone, on, pull.sha));
  if (!tree) return undefined;
  const progress: RunProgress = { ...joint.progress, work, usage: {}, builtEarlier: {} };
  const run: Run = {
    ...joint,
    progress,
    head: pull.sha,
    branch: pull.branch,
    base: { ...joint.base, branch: pull.base, tip: on },
    built: (work.onBranch ?? []).map((id) => ({ id, summary: "" })),
  };
  run.change = await sortChange(run, on, tree);
  const failure = await cleanFailureOf(run, tree, `#${pull.number} alone`);
  const isEmpty = judge === "whole" && run.change.work.length === 0;
  progress.judgement = { head: pull.sha, base: on, tree, isEmpty, clean: { failure } };
  for (const step of judge === "whole" ? [oldTests, proof, inspection] : []) if (step.isDue(run)) await step.run(run);
  // All the PRs use one folder for their clean checkouts, so the next must know what is in it by now.
  joint.clean = run.clean;
  const inspected = isInspected(progress.judgement);
  const alone = { on, passes: !failure, inspected, doubts: doubtsOf(run), at: run.ports.clock.now() };
  return { alone, usage: progress.usage };
}

async function siftTogether(run: Run, candidates: Candidate[]): Promise<Sifted<Candidate>> {
  const { clone, base, log } = run;
  /** Undefined where one of them conflicts. */
  const merged = memo(async (some: Candidate[]): Promise<string | undefined> => {
    const last = some.at(-1)?.pull.sha;
    const before = last ? await merged(some.slice(0, -1)) : base.tip;
    if (!last || !before) return before;
    const tree = await mergedTree(clone, before, last);
    return tree && commitOf(clone, tree, [before, last]);
  }, namesOf);
  const merges: Trial<Candidate> = async (some) => ((await merged(some)) ? undefined : "The changes conflict");
  const passes: Trial<Candidate> = async (some) => {
    const commit = await merged(some);
    if (!commit) return merges(some);
    const say = (step: string) => log.step(`${namesOf(some) || base.branch}: ${step}`);
    const { failure } = await cleanCheck(run, await treeOf(clone, commit), say);
    const line = failure && shortened(run.forOthers(tellingLine(failure.output)), 300);
    return failure && joined(": ", [`The ${failure.of} ${failure.timedOut ? "hangs" : "fails"}`, line]);
  };
  const buildsOn = (one: Candidate, other: Candidate) => one.pull.base === other.pull.branch;
  // Conflicts are found first, since that costs no check.
  const merging = await sift(candidates, merges, buildsOn);
  const checked = await sift(merging.passing, passes, buildsOn);
  return { ...checked, culprits: [...merging.culprits, ...checked.culprits] };
}

/** `candidates` are in merge order, and there is at least one. Nothing is pushed. */
export async function checkTogether(
  candidates: Candidate[],
  request: LocalRequest,
  ports: RunPorts,
): Promise<JointResult> {
  const { folder, clock } = ports;
  const { work } = candidates[0] as Candidate;
  const log = openLog(ports, request.timezone);
  const halts = watchForHalt(ports.signal, undefined, clock);
  const context: Context = {
    ...{ request, ports, log, signal: halts.signal, save() {} },
    retry: retrier(ports, "attended", log.step),
    // The clone must not depend on what has become of the first PR. All the PRs share `cleanChecks`.
    progress: {
      version: 1,
      work: { ...work, pull: undefined },
      startedAt: clock.now(),
      tasks: [],
      usage: {},
      cleanChecks: {},
    },
    forOthers: (text) => forOthers(text, { folder }),
  };
  try {
    // `enter` reports the first PR's branch as if a run began on it, so its lines go only to the log.
    const run = Object.assign(await enter({ ...context, log: { ...log, step: log.detail } }), { log });
    for (const { pull } of candidates)
      if (!(await fetchCommit(run.clone, pull.sha, "origin")))
        throw new Halt({ cause: "error", reason: `origin does not give the commits of #${pull.number}.` });
    const base = run.base.tip;
    const sifted = await siftTogether(run, candidates);
    const result: JointResult = { ...sifted, base, alone: new Map(), usage: {} };
    for (const candidate of sifted.baseFails === undefined ? candidates.filter(({ judge }) => judge) : []) {
      const judged = await judgeAlone(run, candidate);
      if (!judged) continue;
      result.alone.set(candidate, judged.alone);
      result.usage = sumOfUsage(result.usage, judged.usage);
    }
    return result;
  } finally {
    halts.close();
    await clearClones(folder, undefined);
  }
}
