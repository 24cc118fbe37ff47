// Pushes the run's commits.
import { AfkError } from "../../core/diagnostics.ts";
import { fetchBranches } from "../clone/branches.ts";
import type { Run, Step } from "../context.ts";
import { unpushedClone } from "../progress.ts";
import { cannotFollow, followOrigin } from "./follow.ts";
import { pushUpTo, takeBackRefused } from "./refused.ts";

const MOST_TRIES = 5;

/** Takes in what a person has done to the branch meanwhile, and takes back what origin refuses. */
export async function publish(run: Run, mayAskAgent: boolean): Promise<void> {
  for (let tries = 0; unpushedClone(run.progress); tries++) {
    if (tries === MOST_TRIES) throw cannotFollow(run);
    const pushed = await pushUpTo(run, run.head);
    if (pushed.kind === "refused") await takeBackRefused(run, pushed.output);
    if (pushed.kind === "moved")
      await followOrigin(run, (await fetchBranches(run.clone)).tips.get(run.branch), mayAskAgent);
  }
}

/** The work goes on while origin is away. The next push takes these commits along. */
export const pushStep: Step = {
  isDue: ({ progress, doneAt, head }) => unpushedClone(progress) !== undefined && doneAt.push !== head,
  async run(run) {
    try {
      await publish(run, true);
    } catch (error) {
      if (!(error instanceof AfkError)) throw error;
      run.doneAt.push = run.head;
      run.log.step(`${error.message}; it is tried again later`);
      run.log.detail(error.diagnostics[0].output ?? "");
    }
  },
};
