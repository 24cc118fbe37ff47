// The evidence in a PR's body, a line for each thing that afk itself saw.
import { count, joined, shortened } from "../../core/text.ts";
import { MINUTE } from "../../core/time.ts";
import type { Assessment } from "../assessment.ts";
import { inOneLine } from "../check/lines.ts";
import type { Context } from "../context.ts";
import { type Judgement, verdictOf } from "../judgement.ts";
import { isFinished, labelOf } from "../progress.ts";
import { code, inline, listed } from "../words.ts";
import type { Evidence } from "./evidence.ts";

const paths = (all: string[]): string => listed(all.map((path) => code(shortened(path, 100))));

export function checkLine({ request }: Context, { head, checked, checkedOn }: Assessment): string {
  const { check } = request.settings;
  if (check === null) return "**Unverified.** afk.yaml says `check: none`, so nothing has tested this.";
  const command = code(inOneLine(check));
  if (!checked) return `**Unverified.** ${command} has not passed on ${head} in a fresh clone.`;
  return `afk ran ${command} on ${head}, merged into ${checkedOn} in a fresh clone, and it passed.`;
}

const PROOFS = {
  fail: "Without the rest of the change, the new tests make the check fail",
  static:
    "Without the rest of the change, the new tests give a lint or type error, which is weaker evidence than a failed test",
  pass: "**The check also passes with the new tests and without the rest of the change**",
  unfinished: "The new tests could not be tried without the rest of the change",
  none: "Tests were only moved or cut",
  "no-code": "Tests were added or changed, and no code",
};

function judgedLines(judgement: Judgement | undefined, { tests }: Evidence) {
  const { oldTests, proof } = judgement ?? {};
  const cleared = verdictOf(judgement)?.cleared ?? [];
  const wasRaised = { "tests-changed": oldTests?.failure, unproven: proof?.tests === "pass" };
  const outcome = oldTests?.failure ? "**fails**" : "also passes";
  return [
    oldTests?.places.length && `The check ${outcome} without the edits to ${paths(oldTests.places)}.`,
    tests.length > 0
      ? `${PROOFS[proof?.tests ?? "unfinished"]}: ${paths(tests)}.`
      : "**No test file was added or changed.**",
    ...cleared.map(({ doubt, why }) => wasRaised[doubt] && `The inspector cleared ${code(doubt)}: ${inline(why)}`),
  ];
}

export function spentLine({ ports, progress }: Context): string {
  const { tokens, dollars } = progress.usage;
  const spent = [
    count(Math.max(1, Math.round((ports.clock.now() - progress.startedAt) / MINUTE)), "minute"),
    tokens !== undefined && `${tokens.toLocaleString("en-US")} tokens`,
    dollars !== undefined && `$${dollars.toFixed(2)}`,
  ];
  return `This run took ${joined(", ", spent)}.`;
}

export function evidenceLines(context: Context, assessment: Assessment, evidence: Evidence): string {
  const { tasks, flakes } = context.progress;
  const { deleted, weakened, definitions } = evidence;
  const undone = [...new Set(tasks.flatMap((task) => (isFinished(task) && task.undone) || []))];
  const repaired = tasks.flatMap((task) => (task.repairs ? `${inline(labelOf(task))} on try ${task.repairs + 1}` : []));
  const lines = [
    checkLine(context, assessment),
    ...judgedLines(assessment.judgement, evidence),
    deleted.length > 0 && `**Deleted tests:** ${paths(deleted)}.`,
    weakened.length > 0 && `**Test cases removed, renamed or skipped in:** ${paths(weakened)}.`,
    definitions.length > 0 && `**Edits to what defines the check, CI or agents' instructions:** ${paths(definitions)}.`,
    repaired.length > 0 && `Passed only after a repair: ${listed(repaired)}.`,
    flakes?.onTrustedCode && "The check is flaky on the base too: there it failed and then passed.",
    undone.length > 0 && `afk took back the agent's edits to ${paths(undone)}.`,
    spentLine(context),
  ];
  return lines.flatMap((line) => (line ? `- ${line}` : [])).join("\n");
}
