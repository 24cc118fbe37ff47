import { count } from "../../core/text.ts";
import { checkPushable } from "../../git/checks.ts";
import { checkEditable } from "../../survey/preflight.ts";
import { surveyReconcile } from "../../survey/reconcile.ts";
import { openSession, type Session } from "../../survey/session.ts";
import { terminal } from "../../views/terminal.ts";
import { carryOut, reportResult } from "../carry-out.ts";
import type { OptionsOf } from "../table.ts";

/** The checkout's commit, where afk may add to it. */
const commitOf = async (session: Session): Promise<string | undefined> =>
  session.claims.checkout && (await session.repo.git.attempt(["rev-parse", "HEAD"])).text;

export async function run({ diff, autoApprove, json }: OptionsOf<"reconcile">): Promise<number> {
  const session = await openSession({ changes: { autoApprove } });
  const { timezone } = session.settings;
  terminal.progress("Reading the ledger and the tracker");
  await checkEditable(session);
  const surveyed = await surveyReconcile(session, timezone);
  const { changes, notes } = surveyed.changeset;
  if (changes.length > 0) await checkPushable(session.repo);

  const before = await commitOf(session);
  const outcomes = await carryOut(session, surveyed, {
    question: `Reconcile ${count(changes.length, "run")}?`,
    json,
    diff,
  });
  if (changes.length === 0) notes.push("There is nothing to reconcile.");
  else if ((await commitOf(session)) !== before)
    notes.push("The results are committed. Runs start from origin, so push: git push");
  return reportResult(outcomes, notes, { json, timezone });
}
