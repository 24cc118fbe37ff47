// The newest commit of the run's branch, and what the check says of it.
import type { Failure } from "../bench.ts";
import { resetTo, restore } from "../clone/tree.ts";
import type { Run } from "../context.ts";

function noteCheck(run: Run, failure: Failure | undefined): void {
  run.lastCheck = { commit: run.head, failure };
  if (!failure && run.request.settings.check !== null) run.progress.checked = run.head;
}

/** Runs the check unless it has seen this commit already. */
export async function checkHead(run: Run): Promise<Failure | undefined> {
  if (run.lastCheck?.commit === run.head) return run.lastCheck.failure;
  const label = run.progress.head ? "the branch" : "before any work";
  const failure = await (await run.bench()).check((step) => run.log.step(`${label}: ${step}`));
  // What the first check leaves is kept as installed.
  if (run.lastCheck) await restore(run.clone, run.head);
  noteCheck(run, failure);
  return failure;
}

/** The packages of an attempt that was given up must not be there for the next one, so the head is installed anew. */
export async function forgetPackages(run: Run): Promise<void> {
  (await run.bench()).reinstall();
  run.lastCheck = {};
}

/** Moves the branch in the clone. `hasPassed` says that the check has passed on the commit's very files. */
export async function advance(run: Run, commit: string, hasPassed: boolean): Promise<void> {
  await resetTo(run.clone, commit);
  if (commit !== run.head) run.progress.head = commit;
  run.head = commit;
  if (hasPassed) noteCheck(run, undefined);
}
