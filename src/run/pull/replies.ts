// Each thread that the agent was given gets its own reply, once the work on it is on origin.
import type { Pull } from "../../model/pull.ts";
import type { Run } from "../context.ts";
import { isFinished } from "../progress.ts";
import { resultIn, roundsOf } from "../rounds.ts";
import { markdown } from "../words.ts";

const NO_REPLY = "The agent gave no reply of its own to this thread. afk's comment on the PR says what it did.";

/** A reply to a thread that the agent was not given is dropped. Nothing is posted twice, whenever a run is killed. */
export async function replyInThreads({ progress, ports }: Run, pull: Pull): Promise<void> {
  for (const [index, { reviews }] of roundsOf(progress).entries()) {
    const task = resultIn(progress, "review", index);
    if (!task || !isFinished(task)) continue;
    for (const { thread, at } of reviews) {
      if (!thread) continue;
      const own = task.replies?.find(({ id }) => id === thread.id)?.text;
      const text = own ?? (reviews.length === 1 ? task.summary : "");
      // By the comment that it answers, since a job that goes on with the run counts its rounds anew.
      await ports.pullWriter.reply(pull, thread.id, markdown(text) || NO_REPLY, String(at));
    }
  }
}
