// The newest commit of the run's branch, and what the check in the agent's clone says of it.

import { shortened } from "../../core/text.ts";
import { adviceOn } from "../check/advice.ts";
import { causeAndFix, excerptOf, type Failure } from "../check/runner.ts";
import { tellingLine } from "../check/symptoms.ts";
import { type BuiltSlice, builtSlices, hasSlice, slicesNamedIn, treeOf } from "../clone/commits.ts";
import { resetTo, restore } from "../clone/tree.ts";
import type { Run } from "../context.ts";
import { noteFlake } from "../doubts.ts";
import { Halt } from "../halt.ts";
import { unfinishedTasks } from "../progress.ts";

/** Runs the check unless it has seen these files already. */
export async function checkHead(run: Run): Promise<Failure | undefined> {
  const label = run.progress.head ? "the branch" : "before any work";
  const [workspace, tree] = await Promise.all([run.workspace(), treeOf(run.clone, run.head)]);
  let hasRun = false;
  const { failure, flake } = await workspace.check(tree, (step) => {
    hasRun = true;
    run.log.step(`${label}: ${step}`);
  });
  if (hasRun) await restore(run.clone, tree);
  noteFlake(run, flake, run.head === run.base.trusted);
  return failure;
}

/** The branch is red, and an earlier step of this run has failed to mend it. Nothing more is built on it or judged. */
export const staysRed = ({ doneAt, head }: Run): boolean => doneAt.red === head;

async function explainAtStart({ request, ports, workspace }: Run, failure: Failure) {
  const { sandbox } = await workspace();
  const advice = await adviceOn({ output: failure.output, settings: request.settings, repo: ports.repo, sandbox });
  return causeAndFix(failure, advice);
}

/** False where the branch stays red. Where no step has tried to mend a red one, the run halts unless it has `mend`. */
export async function isGreen(run: Run): Promise<boolean> {
  const failure = await checkHead(run);
  if (!failure) return true;
  if (unfinishedTasks(run.progress).some(({ slice }) => slice === undefined)) {
    run.doneAt.red = run.head;
    return false;
  }
  if (run.request.mend) return true;
  const isUntouched = run.progress.head === undefined;
  const line = shortened(run.forOthers(tellingLine(failure.output)), 200);
  const when = isUntouched ? "before any work" : "after it had passed on this run's work";
  const { cause, fix } = isUntouched ? await explainAtStart(run, failure) : { cause: failure.summary, fix: undefined };
  const mend = isUntouched ? " If this PRD is to make it pass, run it with --mend." : "";
  throw new Halt({
    cause: isUntouched ? "red-at-start" : "error",
    reason: `The ${failure.of} fails ${when}${line && `: "${line}"`}. ${cause} No slice is to blame.${mend}`,
    output: excerptOf(failure),
    fix,
  });
}

const withAdded = (slices: BuiltSlice[], added: BuiltSlice[]): BuiltSlice[] => [
  ...slices.filter((slice) => !hasSlice(added, slice)),
  ...added,
];

/** The slices that the run found on origin, and those that the commits since then name. */
export async function slicesOn({ clone, progress, base }: Pick<Run, "clone" | "progress" | "base">, commit: string) {
  const { tip = base.tip, slices = [] } = progress.found ?? {};
  return withAdded(slices, await builtSlices(clone, progress.work.prd.id, commit, base.tip, tip));
}

/** Moves the branch in the clone. `isSwept` is that of `resetTo`. */
export async function advance(run: Run, commit: string, isSwept = false): Promise<void> {
  const { clone, progress, head } = run;
  await resetTo(clone, commit, isSwept);
  if (commit === head) return;
  progress.head = run.head = commit;
  const own = clone.ownCommits.get(commit);
  run.built =
    own?.parents.join() === head
      ? withAdded(run.built, slicesNamedIn(own.message, progress.work.prd.id, commit))
      : await slicesOn(run, commit);
}

/** After a merge or a jump to another commit, the files may need other submodules and packages. */
export async function refit(run: Run, tree: string): Promise<void> {
  await run.clone.updateSubmodules(tree);
  (await run.workspace()).reinstall();
}
