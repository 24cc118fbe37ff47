// A reply under a question on its issue is that question's answer.
import type { Entry } from "../model/entry.ts";
import { questionKey } from "../model/notice.ts";
import type { Prd } from "../model/prd.ts";
import { runnerFor } from "../runners/index.ts";

/** What stands for the run in the keys of its questions. A cloud worker's prompt is written before it has a trigger. */
export const askerOf = ({ trigger, night }: Entry): string => (runnerFor(trigger).traits.ownRun && trigger) || night;

/** The runs with those answers beside the ones that `afk answer` has put in the ledger. */
export const withReplies = (runs: Entry[], prds: Prd[]): Entry[] =>
  runs.map((run) => {
    const replies = run.questions.length > 0 && prds.find(({ id }) => id === run.id)?.replies;
    if (!replies) return run;
    const answers = run.questions.flatMap((asked) => {
      const answer = replies[questionKey(askerOf(run), asked.slice)];
      return answer ? { ...asked, answer } : [];
    });
    return { ...run, answers: [...run.answers, ...answers] };
  });
