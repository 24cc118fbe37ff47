// What a run came to: its result for the ledger, and one line for a person.

import { count, cutToBytes, joined, oneLine, shellWord, shortened } from "../core/text.ts";
import { REPORT_BYTES, type RunResult } from "../model/entry.ts";
import type { CiResult } from "../model/pull.ts";
import { wordingOf, wordingOfPrd } from "../model/wording.ts";
import { isComplete, slicesLeft } from "./assessment.ts";
import { hasSlice } from "./clone/commits.ts";
import type { Context } from "./context.ts";
import type { Delivery } from "./deliver.ts";
import type { Stop } from "./halt.ts";
import type { EndedRun } from "./ports.ts";
import { labelOf, type RunProgress, type TaskResult, unfinishedTasks, unpushedClone } from "./progress.ts";
import { toldOf } from "./told.ts";

/** The end of a check's output, in lines. */
const OUTPUT_LINES = 60;

function headlineOf(task: TaskResult): string {
  const name = task.slice === undefined ? `The ${labelOf(task)} step` : `Slice ${task.slice}`;
  return task.verdict === "blocked" ? `${name} asks: ${task.summary}` : `${name} failed. ${task.summary}`;
}

const withOutput = (text: string, output = ""): string =>
  joined("\n\n", [text, output.trim().split("\n").slice(-OUTPUT_LINES).join("\n")]);

/** The cause comes first. No path of this machine is in it, since others read the ledger. */
function reportOf(context: Context, stops: Stop[], unfinished: TaskResult[]): string {
  const { progress } = context;
  const logs = `afk logs ${shellWord(progress.work.prd.id)}`;
  const kept = unpushedClone(progress)
    ? "Its commits are kept in a clone"
    : unfinished.some(({ patch }) => patch) && "The attempt is kept as a patch";
  const parts = [
    ...stops.map(({ reason, output, fix }) => withOutput(joined(" ", [reason, fix]), output)),
    ...unfinished.map((task) => withOutput(headlineOf(task), task.output)),
    kept && (context.ports.whatIsKept ?? `${kept} on the machine that ran it. There, \`${logs}\` says where.`),
  ];
  return cutToBytes(context.forOthers(joined("\n\n", parts)), REPORT_BYTES);
}

/** Why the run did not get all of its work to a PR, the gravest reason first. */
function stopsOf({ progress }: Context, stop: Stop | undefined, { pull, problem }: Delivery): Stop[] {
  if (problem && progress.head) {
    const where = unpushedClone(progress)
      ? `${pull ? "Some of its" : "Its"} work is not on origin.`
      : `Its work is on ${progress.branch}, but not in a PR.`;
    const undelivered: Stop = { ...problem, cause: "not-delivered", reason: `${where} ${problem.reason}` };
    return stop && stop.reason !== problem.reason ? [undelivered, stop] : [undelivered];
  }
  const first = stop ?? problem;
  if (first) return [first];
  return pull || unfinishedTasks(progress).length > 0 ? [] : [{ cause: "error", reason: "It found nothing to do." }];
}

/** What the run last saw of CI on its newest commit. */
const ciOf = ({ ci, head }: RunProgress): CiResult => (ci && ci.head === head ? ci.result : "none");

function summaryOf({ progress }: Context, result: RunResult, delivery: Delivery, cause: string | undefined): string {
  const { work, branch } = progress;
  const { pull, assessment: { built = [] } = {} } = delivery;
  const { doubts = [] } = result;
  const doubted = doubts[0] && `is built, with ${count(doubts.length, "doubt")}. ${shortened(doubts[0].message, 400)}`;
  const [kept, ci] = [unpushedClone(progress), ciOf(progress)];
  const state = [
    built.length > 0 && count(built.length, "slice"),
    result.left.length > 0 && `${result.left.length} left`,
    result.checked ? "checked" : "unverified",
    result.inspected && "inspected",
    ci !== "none" && `CI ${ci}`,
  ];
  return oneLine(
    joined(" ", [
      cause ? `${work.prd.id} halted. ${shortened(cause, 400)}` : `${work.prd.id} ${doubted ?? "is done."}`,
      pull && `${pull.draft ? "Draft PR" : "PR"} (${joined(", ", state)}): ${pull.url}`,
      kept && `Its commits are on ${branch} in ${kept}`,
    ]),
  );
}

export function endOf(context: Context, stop: Stop | undefined, delivery: Delivery): EndedRun {
  const { progress, ports } = context;
  const { pull, assessment } = delivery;
  const { built = [], checked, checkedOn, inspected, doubts } = assessment ?? {};
  const stops = stopsOf(context, stop, delivery);
  const unfinished = unfinishedTasks(progress);
  const blocked = unfinished.filter(({ verdict }) => verdict === "blocked");
  const [worst] = [...blocked, ...unfinished];
  const left = slicesLeft(context, built);

  // A follow-up is given the slices that earlier runs have built as closed ones.
  const onBranch = progress.work.prd.slices.filter((slice) => hasSlice(built, slice));
  const result: RunResult = {
    outcome: stops[0] ? "halt-3a" : worst ? "halt-3d" : "success",
    cause: stops[0]?.cause ?? (worst && (worst.verdict === "blocked" ? "question" : "slice-failed")),
    pr: pull?.url ?? progress.work.pull?.url,
    // A slice that reached no PR stays open, so that the next run finds it on the branch and delivers it.
    closed: onBranch.flatMap(({ id, open }) => (open ? id : [])),
    needsInfo: unfinished.flatMap(({ slice }) => slice ?? []),
    left: left.map(({ id }) => id),
    questions: blocked.map(({ slice, summary }) => ({ slice, question: summary })),
    rca: stops[0] || worst ? reportOf(context, stops, [...new Set([...blocked, ...unfinished])]) : undefined,
    ...{ checked, checkedOn, inspected, doubts, drafted: doubts && pull?.draft },
    wordings: doubts && Object.fromEntries(onBranch.map((slice) => [slice.id, wordingOf(slice)])),
    prdWording: doubts && wordingOfPrd(progress.work.prd),
    told: toldOf(context),
    tokens: progress.usage.tokens,
    dollars: progress.usage.dollars,
    startedAt: progress.startedAt,
    endedAt: ports.clock.now(),
  };
  // Whoever asked to wait wants an exit code that CI has confirmed.
  const isRed = ciOf(progress) === "failed" || (ciOf(progress) === "pending" && context.request.wait);
  const cause = stops[0]?.reason ?? (worst && headlineOf(worst));
  const { output, fix }: Pick<Stop, "output" | "fix"> = stops[0] ?? worst ?? {};
  return {
    kind: "ended",
    result,
    summary: summaryOf(context, result, delivery, cause && context.forOthers(cause)),
    explanation: output || fix ? { output: context.forOthers(withOutput("", output)), fix } : undefined,
    complete: !isRed && assessment !== undefined && isComplete(context, { ...assessment, stop: stops[0] }),
    kept: unpushedClone(progress),
  };
}
