// A question goes to its issue as soon as the agent has asked it, while the run goes on with other slices.
import { showOnIssue } from "../claim.ts";
import type { Run, Step } from "../context.ts";
import { questionNotice } from "../notices.ts";
import { labelOf, unfinishedTasks } from "../progress.ts";

const unposted = ({ progress, doneAt }: Run) =>
  unfinishedTasks(progress).filter((task) => task.verdict === "blocked" && !doneAt[`asked ${labelOf(task)}`]);

export const postQuestion: Step = {
  isDue: (run) => unposted(run).length > 0,
  async run(run) {
    for (const task of unposted(run)) {
      const slice = run.progress.work.prd.slices.find(({ id }) => id === task.slice);
      const notice = questionNotice(run.ports.trigger, { slice: task.slice, question: task.summary });
      await showOnIssue(run, { slice, notice });
      run.doneAt[`asked ${labelOf(task)}`] = run.head;
    }
  },
};
