import { AfkError } from "../../core/diagnostics.ts";
import { contains, fetchBranches, push } from "../clone/branches.ts";
import type { Run } from "../context.ts";
import { Halt } from "../halt.ts";
import { unpushedClone } from "../progress.ts";
import { mergePushed } from "./merges.ts";

const MOST_MERGES = 5;

/** Pushes the run's commits, after merging in any that a person has pushed meanwhile. */
export async function publish(run: Run, mayAskAgent: boolean): Promise<void> {
  const { clone, branch, progress } = run;
  if (!unpushedClone(progress)) return;
  for (let merges = 0; !(await push(clone, run.head, branch)); merges++) {
    const theirs = (await fetchBranches(clone)).tips.get(branch);
    // An earlier push went through, and they have built on it.
    if (theirs && (await contains(clone, theirs, run.head))) break;
    if (merges < MOST_MERGES && (!theirs || (await mergePushed(run, theirs, mayAskAgent)))) continue;
    const reason = `Commits were pushed to ${branch} during the run, and could not be merged with its work.`;
    throw new Halt({ cause: "not-delivered", reason });
  }
  progress.pushed = progress.head;
  run.save();
  run.log.step(`pushed ${branch}`);
}

/** The work goes on while origin is away. The next push takes these commits along. */
export async function publishIfPossible(run: Run): Promise<void> {
  try {
    await publish(run, true);
  } catch (error) {
    if (!(error instanceof AfkError)) throw error;
    run.log.step(`${error.message}; it is tried again later`);
    run.log.detail(error.diagnostics[0].output ?? "");
  }
}
