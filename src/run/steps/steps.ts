// The work of a run, in its order.
import type { Todo } from "../../model/entry.ts";
import { builtSlices, hasSlice } from "../clone/commits.ts";
import type { Run } from "../context.ts";
import { Halt } from "../halt.ts";
import { isFinished } from "../progress.ts";
import { redCiPrompt, reviewPrompt, slicePrompt } from "../prompts/prompts.ts";
import { checkHead } from "./head.ts";
import { leaveMergedBase, mergeBase } from "./merges.ts";
import { prove } from "./proof.ts";
import { publishIfPossible } from "./publish.ts";
import { perform, type Task } from "./task.ts";

/** False where the branch is red and an earlier step of this run has already failed to mend it. */
async function isGreen(run: Run): Promise<boolean> {
  const failure = await checkHead(run);
  if (!failure) return true;
  if (run.progress.tasks.some((task) => task.slice === undefined && !isFinished(task))) return false;
  const isUntouched = run.progress.head === undefined;
  throw new Halt({
    cause: isUntouched ? "red-at-start" : "error",
    reason: `${failure.summary} ${isUntouched ? "That was before any work" : "It had passed on this run's own work"}, so no slice is to blame.`,
    output: failure.output,
  });
}

async function doTask(run: Run, task: Task): Promise<void> {
  await perform(run, task);
  await publishIfPossible(run);
}

async function buildSlices(run: Run): Promise<void> {
  const { clone, ports, progress, log } = run;
  const { prd } = progress.work;
  const built = await builtSlices(clone, prd.id, run.head, run.base.tip);
  const slices = prd.slices.map((slice) => (hasSlice(built, slice) ? { ...slice, open: false, ready: false } : slice));
  const { order, waitsOn } = ports.worker.forecast({ ...prd, slices });

  for (const slice of order) {
    if (progress.tasks.some((task) => task.slice === slice.id)) continue;
    const missing = waitsOn(slice).filter((id) => !hasSlice(built, { id }));
    if (missing.length > 0) {
      log.step(`slice ${slice.id}: skipped, since it waits on ${missing.join(", ")}`);
      continue;
    }
    if (!(await isGreen(run))) return;
    const message = { type: "feat", title: slice.title } as const;
    await doTask(run, { step: "slices", slice, message, prompt: slicePrompt(run, slice, built) });
    const { commit, summary = "" } = progress.tasks.find((task) => task.slice === slice.id) ?? {};
    if (commit) built.push({ id: slice.id, commit, summary });
  }
}

export async function doSteps(run: Run): Promise<void> {
  const { progress } = run;
  const { kind, todo } = progress.work;
  const isDue = (step: Todo) => todo.includes(step) && !progress.tasks.some((task) => task.step === step);

  await publishIfPossible(run);
  // These two are there to mend a red branch, so a red check does not hold them up.
  if (isDue("conflict")) {
    await mergeBase(run);
    await publishIfPossible(run);
  }
  if (isDue("red-ci")) {
    const prompt = redCiPrompt(run, await checkHead(run));
    await doTask(run, { step: "red-ci", message: { type: "fix", title: "mend the failing checks" }, prompt });
  }
  if (isDue("review") && (await isGreen(run)))
    await doTask(run, {
      step: "review",
      message: { type: "fix", title: "answer the review" },
      prompt: reviewPrompt(run),
    });
  if (kind === "build" || todo.includes("slices")) await buildSlices(run);

  await leaveMergedBase(run);
  await publishIfPossible(run);
  if (run.head !== run.base.tip && (progress.checked === run.head || (await isGreen(run)))) await prove(run);
}
