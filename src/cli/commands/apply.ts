import { v4 as uuid } from "uuid";
import { execute } from "../../apply/execute.ts";
import { checkRecordable, recordPath, writeRecord } from "../../apply/record.ts";
import { diagnosticsOf } from "../../core/diagnostics.ts";
import { shellWord } from "../../core/text.ts";
import { iso, MINUTE } from "../../core/time.ts";
import type { ApplyRecord, Diagnostic, Outcome, Plan } from "../../generated/schemas.ts";
import type { Repo } from "../../git/repo.ts";
import { hasChanges } from "../../plan/make-plan.ts";
import { fromHere } from "../../survey/paths.ts";
import { desiredFor, planAsReviewed, readDesired, reviewNight } from "../../survey/review.ts";
import { readSavedPlan } from "../../survey/saved-plan.ts";
import { openSession, refuseInCloud } from "../../survey/session.ts";
import { sections } from "../../views/layout.ts";
import { renderPlan } from "../../views/plan.ts";
import { renderSummary } from "../../views/summary.ts";
import { print, printAside, printJson, terminal } from "../../views/terminal.ts";
import { diffsOf, reportFailures } from "../carry-out.ts";
import type { OptionsOf } from "../table.ts";

/** After a longer wait at the prompt, the plan is made again before it is trusted. */
const FRESH_FOR = 2 * MINUTE;

/** Commits the selection file and the record, unless git ignores them, and pushes them with the claims. */
async function auditCommand({ root, git }: Repo, { night, selection }: Plan, recordFile: string): Promise<string> {
  const isIgnored = async (path: string) => (await git.attempt(["check-ignore", "--quiet", "--", path])).ok;
  const paths = [
    ...(selection.file.startsWith("../") || (await isIgnored(selection.file)) ? [] : [selection.file]),
    ...((await isIgnored(recordFile)) ? [] : ["plans"]),
  ].map((path) => shellWord(fromHere(root, path)));
  if (paths.length === 0) return "git push";
  return `git add ${paths.join(" ")} && git commit -m 'chore: book ${night}' && git push`;
}

export async function run({ savedPlan, file, diff, autoApprove, json }: OptionsOf<"apply">): Promise<number> {
  refuseInCloud();
  const saved = savedPlan === undefined ? undefined : readSavedPlan(savedPlan);
  let session = await openSession({ changes: { autoApprove } });
  const { root } = session.repo;
  const desired = saved && file === undefined ? desiredFor(root, saved) : readDesired(session, file);
  session = session.under(desired.selection);
  terminal.progress("Checking the repo, the ledger and the runner");
  let planned = await (saved ? planAsReviewed(session, desired, saved) : reviewNight(session, desired));

  if (hasChanges(planned.plan)) checkRecordable(root);

  const shownAt = session.clock.now();
  (json ? printAside : print)(sections(diff ? await diffsOf(session, planned) : [], renderPlan(planned.plan)));
  if (hasChanges(planned.plan)) await session.approve("Apply this plan?");
  if (session.clock.now() - shownAt > FRESH_FOR) {
    terminal.progress("Checking that the plan still holds");
    session = await session.renew();
    planned = await planAsReviewed(session, desired, planned.plan);
  }
  const { plan, changeset, existing } = planned;

  const { sha: baseCommit } = await session.repo.head();
  const record: ApplyRecord = {
    format: "afk-record",
    version: 1,
    startedAt: iso(session.clock.now()),
    baseCommit,
    plan,
    outcomes: [],
  };
  const path = recordPath(record, uuid());
  let hasBegun = false;
  let unwritten: Diagnostic[] = [];
  // Written as the work goes on, so that an apply that is killed leaves its record too.
  function save(outcomes: Outcome[]): void {
    try {
      writeRecord(root, path, { ...record, outcomes });
      unwritten = [];
    } catch (error) {
      // After the first change, a record that cannot be written stops nothing: moved bookings would stay switched off.
      if (!hasBegun) throw error;
      unwritten = diagnosticsOf(error);
    }
    hasBegun = true;
  }
  record.outcomes = await execute(changeset, existing, await session.effects(), save);

  const code = reportFailures(record.outcomes, unwritten);
  if (json) printJson(record);
  else if (hasChanges(plan)) {
    const recordFile = unwritten.length > 0 ? undefined : fromHere(root, path);
    const mayHaveCommits =
      session.claims.checkout &&
      (record.outcomes.some(({ result }) => result === "done") || (await session.repo.head()).sha !== baseCommit);
    const push = mayHaveCommits ? await auditCommand(session.repo, plan, path) : undefined;
    print(renderSummary(record, { recordFile, auditCommand: push }));
  }
  return code;
}
