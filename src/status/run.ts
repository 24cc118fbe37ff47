// One run as the JSON documents have it.
import { distinctBy } from "../core/group.ts";
import { oneLine } from "../core/text.ts";
import { iso } from "../core/time.ts";
import type { ShownRun } from "../generated/schemas.ts";
import { areAccepted, standingDoubts } from "../history/doubts.ts";
import { causeIn, gistOf } from "../history/gist.ts";
import { judgedAlone } from "../history/joint-checks.ts";
import { pullNumber } from "../history/pulls.ts";
import { runsOf } from "../history/runs.ts";
import { runState } from "../history/state.ts";
import type { Entry } from "../model/entry.ts";
import { rulesFor } from "../runners/index.ts";
import { attentionOf } from "./attention.ts";
import type { RunFacts } from "./facts.ts";
import { beneathOf } from "./merges.ts";
import { type NextTerms, nextOf } from "./next.ts";
import { reasonOf } from "./reason.ts";
import { runsOnBranch, slicesOf } from "./slices.ts";
import { standingOf } from "./standing.ts";

function prOf(facts: RunFacts): ShownRun["pr"] {
  const { entry, state, pull, branch, checks, conflicts = [], conflictsWithBase, comments, after, together } = facts;
  const { clashes = [], passesWith } = together ?? {};
  const failed = checks?.failed ?? [];
  if (pull) {
    // Seeing no check proves nothing where the token may not see them all.
    const ci = !checks || (checks.incomplete && checks.result === "none") ? "unknown" : checks.result;
    const { url, number, draft } = pull;
    return {
      url,
      state: pull.state,
      ci,
      number,
      draft,
      failed,
      conflicts,
      conflictsWithBase,
      clashes,
      passesWith,
      beneath: beneathOf(facts),
      changesRequestedBy: facts.verdicts?.changesRequestedBy,
      blocked: facts.blocked,
      mergedInto: facts.mergedInto?.number,
      comments,
      after,
    };
  }
  const number = pullNumber(entry.pr);
  if (entry.pr && number !== undefined)
    return { url: entry.pr, state: "unknown", ci: "unknown", number, failed, conflicts, clashes };
  const url = entry.pr ?? branch;
  return state === "done" && url ? { url, state: "branch", ci: "none", failed, conflicts, clashes } : undefined;
}

/** The report of a failed slice asks nothing: after its cause comes the check's output. */
const briefReport = ({ cause }: Entry, report: string): string =>
  cause === "slice-failed" ? causeIn(report) : gistOf(report);

/** Slices that failed together have the same report, which is listed only once. */
function questionsOf({ halts }: RunFacts): ShownRun["questions"] {
  const asked = halts
    .filter(({ answer }) => !answer)
    .map(({ entry, slice, question }) => ({
      slice: slice?.id,
      question: question === entry.rca ? briefReport(entry, question) : question,
    }));
  return distinctBy(asked, ({ question }) => question);
}

const instant = (time: number | undefined): string | undefined => (time === undefined ? undefined : iso(time));

function briefly(entry: Entry, now: number): ShownRun["earlier"][number] {
  const { night, pr, missed, rca } = entry;
  return { night, state: runState(entry, now), pr, reason: missed ?? (rca && causeIn(rca)) };
}

export function describeRun(facts: RunFacts, nextTerms: NextTerms, now: number): ShownRun {
  const { entry, state, prd, pull, branch, observation } = facts;
  const { trigger, assignment } = entry;
  const pr = prOf(facts);
  const { closed, left } = slicesOf(facts);
  const questions = questionsOf(facts);
  const partial = (pr !== undefined || branch !== undefined) && left.length > 0;
  const attention = attentionOf(facts, pr);
  const checks = runsOf(facts).filter((run) => run.checked && pull?.sha.startsWith(run.checked));
  const alone = judgedAlone(runsOf(facts), pull);
  const checked = alone?.passes ? pull?.sha : checks.at(-1)?.checked;
  const approvedAt = Math.max(...(facts.verdicts?.approvals ?? []));
  const doubted = { runs: runsOnBranch(facts), pull, prd, approvedAt, beneath: facts.beneath };
  const doubts = pr?.state === "open" || pr?.state === "unknown" ? standingDoubts(doubted) : [];
  // An approval accepts the doubts for which afk made the PR a draft, so that draft need only be marked as ready.
  const isUnfinishedDraft = pull?.draft === true && !areAccepted(doubted);
  const standing = standingOf(facts, { pr, partial, attention, questions, checked, doubts, isUnfinishedDraft }, now);
  const routine = trigger && rulesFor(trigger).url(trigger);
  const page = observation?.url ?? rulesFor(trigger ?? "").runUrl?.(entry);
  return {
    night: entry.night,
    prd: entry.id,
    title: oneLine(prd?.title ?? entry.title),
    slot: instant(entry.slot) ?? null,
    state,
    standing,
    attention,
    reconciled: entry.reconciled,
    outcome: entry.outcome,
    cause: entry.cause,
    runner: trigger ? rulesFor(trigger).name : undefined,
    routine,
    session: page === routine ? undefined : page,
    todo: assignment?.todo,
    branch,
    pr,
    partial,
    closed,
    left,
    question: questions.map(({ question }) => question).join("\n\n") || undefined,
    questions,
    rca: entry.rca ?? facts.halts[0]?.entry.rca,
    reason: reasonOf(facts, now),
    checked,
    inspected: alone?.inspected || checks.some(({ inspected }) => inspected),
    doubts,
    startedAt: instant(entry.startedAt),
    endedAt: instant(entry.endedAt),
    // An agent that reports no usage leaves a count of 0.
    tokens: entry.tokens || undefined,
    dollars: entry.dollars,
    earlier: facts.earlier.map((run) => briefly(run, now)),
    next: nextOf(facts, { standing, pr, doubts }, nextTerms),
  };
}
