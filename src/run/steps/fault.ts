import type { Changes } from "../clone/changes.ts";
import { unresolved } from "../clone/merge.ts";
import type { Run } from "../context.ts";
import { listed } from "../words.ts";
import type { Answered } from "./conversation.ts";
import type { Task } from "./task.ts";

/** What goes back to the agent. */
export interface Fault {
  summary: string;
  output?: string;
}

/** What speaks against the work before any check. */
export async function faultIn(
  run: Run,
  { merge, step }: Task,
  reply: Answered,
  changes: Changes,
  from: string,
): Promise<Fault | undefined> {
  if (reply.result === "timeout" || reply.result === "failed") {
    const [summary = "", ...output] = reply.summary.split("\n");
    return { summary, output: output.join("\n") };
  }
  const [refused, ...more] = changes.refused;
  if (refused) return { summary: `The work cannot be committed. ${refused}`, output: more.slice(0, 50).join("\n") };
  if (!merge)
    return reply.result === "done" && step !== "doubts" && changes.tree === from && !changes.locked
      ? { summary: "The agent said that it was done, but changed nothing." }
      : undefined;
  const marked = await unresolved(run.clone, merge, changes.tree);
  return marked.length > 0 ? { summary: `Conflict markers remain in ${listed(marked)}.` } : undefined;
}
