// A run in plain words, for the screen, the page and `notify` alike.
import { count, joined, sentence, shortened } from "../core/text.ts";
import type { ShownRun, Standing, Todo } from "../generated/schemas.ts";
import { causeIn } from "../history/gist.ts";
import type { DoubtCode } from "../model/doubt.ts";
import { firstFew } from "../model/names.ts";
import { type Moment, when } from "./status-figures.ts";

/** In characters. `status PRD` shows a longer doubt or reason in full. */
const LONGEST_DOUBT = 300;
const LONGEST_OWN_REASON = 1500;

function listed(names: string[], most = 4): string {
  const short = names.map((name) => shortened(name, 40));
  return firstFew(short, most);
}

const slicesWords = (ids: string[]): string => `${ids.length === 1 ? "slice" : "slices"} ${listed(ids, 6)}`;

export const CI: Record<NonNullable<ShownRun["pr"]>["ci"], string> = {
  passed: "CI passed",
  failed: "CI failed",
  pending: "CI is running",
  none: "no CI",
  unknown: "CI not checked",
};

export const TODO_WORDS: Record<Todo, string> = {
  conflict: "the conflict",
  "red-ci": "red CI",
  doubts: "doubts",
  review: "the review",
  slices: "the slices that are left",
};

const VERIFY: Partial<Record<ShownRun["attention"], string>> = {
  "integration-review": "failed its integration review",
  staging: "needs a check on staging",
  "local-run": "needs a local run",
};

/** What kind of doubt it is. Its message gives the case. */
const DOUBT_WORDS: Record<DoubtCode, string> = {
  "not-clean": "fails in a fresh checkout",
  unmet: "a criterion is not met",
  "not-inspected": "was not inspected",
  "tests-changed": "the old tests fail on it",
  unproven: "its tests prove nothing new",
  "no-change": "changes no code",
  flaky: "its check is flaky",
  "left-out": "some work was left out",
  edited: "its request was edited",
  "base-changed": "its base has changed",
};

const AFTER = { stack: "builds on", conflict: "conflicts with", clash: "clashes with" };

const prName = ({ pr }: ShownRun): string => `${pr?.draft ? "draft " : ""}#${pr?.number}`;

/** Such as "2 of 4 done in draft #502". */
function progressOf(run: ShownRun): string | undefined {
  const { pr, closed, left, partial } = run;
  const done = `${closed.length} of ${closed.length + left.length} done`;
  if (pr?.state !== "open") return closed.length > 0 && partial ? done : undefined;
  return partial ? `${done} in ${prName(run)}` : `${prName(run)} is open`;
}

function baseTrouble({ pr }: ShownRun): string | undefined {
  if (pr?.beneath?.state === "merged") return `has to move, as #${pr.beneath.number} beneath it is merged`;
  if (pr?.beneath?.state === "closed") return `builds on #${pr.beneath.number}, which was closed`;
  if (!pr?.conflictsWithBase) return undefined;
  return pr.clashes.length > 0 ? "no longer fits its base" : "no longer merges into its base";
}

function haltWords({ outcome }: ShownRun, about: string[]): string {
  if (about.length > 0) return `halted on ${slicesWords(about)}`;
  return outcome?.startsWith("success") ? "left no result" : "halted";
}

function unverifiedWords(run: ShownRun): string {
  const { pr, checked } = run;
  if (pr?.draft) return `${prName(run)} is unverified`;
  if (pr?.ci === "none" && !checked) return `${prName(run)}: its last commit is not checked`;
  return `${prName(run)}: ${pr?.ci === "unknown" ? CI.unknown : "its reviews were not read"}`;
}

function readyWords(run: ShownRun): string {
  const { pr, closed, checked, inspected } = run;
  const evidence = [checked && "checked", inspected && "inspected", pr?.ci === "passed" && CI.passed];
  return joined(", ", [prName(run), !checked && closed.length > 0 && count(closed.length, "slice"), ...evidence]);
}

const changesWords = ({ pr }: ShownRun): string => `${listed(pr?.changesRequestedBy ?? [])} asked for changes`;

function headline(run: ShownRun, moment: Moment): string {
  const { standing, state, pr, slot, startedAt, questions, doubts } = run;
  const name = prName(run);
  const about = questions.flatMap(({ slice }) => (slice && slice !== run.prd ? slice : []));
  const due = slot ? when(slot, moment) : "an unknown time";
  const lost = `#${pr?.number} went into a branch that will not be merged`;
  const words: Record<Standing, string> = {
    unattended: state === "waiting" ? `booked for ${due}, but will not start` : "was cut off",
    question: about.length > 0 ? `asks about ${slicesWords(about)}` : "has a question",
    halted: haltWords(run, about),
    stuck: run.outcome ? "its branch has a conflict for you to mend" : "ended with no result",
    lost,
    conflict: `${name} ${baseTrouble(run)}`,
    "red-ci": `${name}: CI failed (${listed(pr?.failed ?? [])})`,
    review: pr?.comments ? `${name} has ${count(pr.comments, "review comment")}` : `${name}: ${changesWords(run)}`,
    answered: "answered, and can go on",
    partial: `${progressOf(run)}`,
    doubtful: `${name}: ${DOUBT_WORDS[doubts[0]?.code ?? "unmet"]}`,
    "no-pr": "pushed, with no PR yet",
    verify: `${name} ${VERIFY[run.attention]}`,
    unverified: unverifiedWords(run),
    blocked: `${name} is blocked: ${pr?.blocked}`,
    behind: `${name} ${AFTER[pr?.after?.why ?? "conflict"]} #${pr?.after?.number}; merge that first`,
    missed: `missed its slot of ${due}`,
    ready: readyWords(run),
    "ci-pending": `${name}: ${CI.pending}`,
    paused: "paused",
    late: `late for its slot of ${due}`,
    running: `running since ${startedAt ? when(startedAt, moment) : due}`,
    booked: `starts ${due}`,
    merged: `#${pr?.number} is merged${pr?.mergedInto ? ` into #${pr.mergedInto}, which is still open` : ""}`,
    closed: pr?.state === "merged" ? lost : `#${pr?.number} was closed unmerged`,
    settled: state === "done" ? "done" : `${state === "missed" ? "missed" : "halted"}, and dealt with`,
    unknown: pr?.number === undefined ? "result not known" : `${name}: its state is not known`,
  };
  return words[standing];
}

const HALTS: Standing[] = ["question", "halted", "stuck", "answered", "unattended", "missed"];

/** One phrase on where the run stands. Nothing of a runner's log is in it. */
export const summaryOf = (run: ShownRun, moment: Moment): string =>
  joined("; ", [headline(run, moment), HALTS.includes(run.standing) && progressOf(run)]);

/** The faults and the open slices that its summary does not mention. */
function remarksOn(run: ShownRun): string[] {
  const { standing, state, pr, left, partial, todo = [] } = run;
  const open = pr?.state === "open" ? pr : undefined;
  const isLive = state === "waiting" || state === "running";
  const isUnsaid = (prd: string) => standing !== "behind" || open?.after?.why === "stack" || prd !== open?.after?.prd;
  const rivals = open?.conflicts.filter(isUnsaid) ?? [];
  const clashing = open?.clashes.filter((prd) => isUnsaid(prd) && !rivals.includes(prd)) ?? [];
  const pullsOf = (prds: string[]) => `the ${prds.length > 1 ? "PRs" : "PR"} of ${listed(prds)}`;
  const theirs = pullsOf(rivals);
  const isAskedAbout = (id: string) => run.questions.some(({ slice }) => slice === id);
  const [doubt, ...others] = isLive ? [] : run.doubts;
  const remarks = [
    doubt && shortened(doubt.message, LONGEST_DOUBT),
    others.length > 0 && `It has ${count(others.length, "more doubt")}.`,
    open?.changesRequestedBy?.length && standing !== "review" && `On its PR, ${changesWords(run)}.`,
    isLive && todo.length > 0 && `It follows up on ${todo.map((each) => TODO_WORDS[each]).join(", ")}.`,
    !isLive && partial && pr?.state !== "closed" && !left.every(isAskedAbout) && `Left: ${slicesWords(left)}.`,
    open?.ci === "failed" && standing !== "red-ci" && `CI failed (${listed(open.failed)}).`,
    open && baseTrouble(run) && standing !== "conflict" && `Its PR ${baseTrouble(run)}.`,
    open?.after?.why === "stack" && standing !== "behind" && `It builds on #${open.after.number}.`,
    rivals.length > 0 &&
      (standing === "ready" ? `Once it is in, ${theirs} will conflict.` : `It conflicts with ${theirs}.`),
    clashing.length > 0 && `The check fails on it together with ${pullsOf(clashing)}.`,
  ];
  return remarks.flatMap((remark) => remark || []);
}

export const numbersOf = (numbers: (number | undefined)[]): string =>
  new Intl.ListFormat("en-GB").format(numbers.map((number) => `#${number}`));

/** Which PRs `afk check` has seen pass together, where that still holds. */
export function togetherWords(runs: ShownRun[]): string | undefined {
  const { prd, pr } = runs.find((run) => run.pr?.passesWith?.length) ?? {};
  const together = runs.filter((run) => run.prd === prd || pr?.passesWith?.includes(run.prd));
  const numbers = together.flatMap((run) => run.pr?.number ?? []).sort((a, b) => a - b);
  return numbers.length > 1 ? `${numbersOf(numbers)} also pass together.` : undefined;
}

/** Why it did not succeed, where no question says so. */
export function explanationOf({ reason, rca, questions, state, standing, cause }: ShownRun): string | undefined {
  const isHalt = (state === "halted" || state === "stuck") && standing !== "answered" && cause !== "question";
  if (reason !== undefined || !rca || !isHalt || questions.length > 0) return reason;
  // Unless a slice failed, a report with a cause is afk's own, and its first line ends with the edit that would mend it.
  return cause && cause !== "slice-failed" ? shortened(rca.split("\n")[0] ?? "", LONGEST_OWN_REASON) : causeIn(rca);
}

/** The name afk keeps its small letter, and so does a first word such as a file's name. */
export const capitalised = (text: string): string =>
  text.replace(/^(?!afk\b)[a-z](?=[a-z]*[;,]?(?: |$))/, (first) => first.toUpperCase());

export const asSentence = (text: string): string => sentence(capitalised(text));

/** All that there is to say under its summary and its questions. */
export const detailOf = (run: ShownRun): string =>
  [explanationOf(run), ...remarksOn(run)].flatMap((text) => (text ? asSentence(text) : [])).join(" ");

/** Its halt report, unless its question or its explanation has said all of that already. */
export function fullReportOf(run: ShownRun): string | undefined {
  const report = run.rca?.trim() ?? "";
  const { question } = run;
  const isAsked = question !== undefined && report.endsWith(question);
  const beside = isAsked ? report.slice(0, -question.length) : report;
  return (isAsked || report === explanationOf(run)) && !beside.includes("\n") ? undefined : run.rca;
}
