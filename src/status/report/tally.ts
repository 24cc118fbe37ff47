// Whether the nights pay: the runs of a period, counted.
import { AfkError } from "../../core/diagnostics.ts";
import { distinctBy, groupBy } from "../../core/group.ts";
import { oneLine, quoted, shortened } from "../../core/text.ts";
import { HOUR } from "../../core/time.ts";
import type { PastRun, Report, Results, State, Totals } from "../../generated/schemas.ts";
import { pullNumber } from "../../history/pulls.ts";
import type { RunRecord } from "../../history/record.ts";
import type { Cause, Entry } from "../../model/entry.ts";
import { addDays } from "../../model/night.ts";
import type { Pull } from "../../model/pull.ts";

export interface CountedRun extends RunRecord {
  state: State;
}

const DAYS: Record<string, number> = { d: 1, w: 7, m: 30, y: 365 };

/** The first night of `--since`. `1d` reaches back to last night, at any hour of `today`. */
export function readSince(text: string, today: string): string {
  const [, amount, unit = ""] = text.trim().match(/^(\d{1,4}) ?(d|days?|w|weeks?|months?|y|years?)$/i) ?? [];
  const days = Number(amount) * (DAYS[unit.charAt(0).toLowerCase()] ?? Number.NaN);
  if (days <= 100 * 365) return addDays(today, -days);
  const isDate = /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text)) && addDays(text, 0) === text;
  if (isDate) return text;
  throw new AfkError({
    summary: `--since ${quoted(text)} is not a span of time or a date`,
    fix: "Write it like 30d, 8w, 6months, 1y or 2027-01-14.",
  });
}

/** A PR that was merged into a branch that will not be merged counts as closed. */
const fateOf = ({ pull, turnedDown }: RunRecord): Pull["state"] | undefined => (turnedDown ? "closed" : pull?.state);

const CAUSE_WORDS: Record<Cause, string> = {
  question: "asked a question",
  "slice-failed": "a slice failed",
  "red-at-start": "the check was red before any work",
  budget: "the budget was spent",
  window: "the window closed",
  "signed-out": "the agent was signed out",
  stopped: "stopped by hand",
  "not-delivered": "the push or the PR failed",
  error: "an error outside the work",
};

const OUTCOME_WORDS: Record<string, string> = {
  "halt-3a": "nothing could start",
  "halt-3d": "a slice failed or needs a decision",
  "halt-3e": "its slices conflict",
  "refusal-1d": "the worker refused the PRD",
  "coverage-4b": "a user story is not covered",
  success: "a success with no PR and no commit",
};

/** A reason's first clause, without the times and ids that would make each one a cause of its own. */
function kindOf(reason: string): string {
  const [clause = ""] = shortened(reason, 200).split(/[.:;,](?:\s|$)/);
  const general = clause
    .replace(/\b(?:from|at|until|to|since|by) (?:\w{3} )?\d[\d:TZ-]*/g, "")
    .replace(/\bPRD \S+|#?\b\d+\b/g, "…");
  return shortened(general, 60).replace(/^\p{Lu}(?!\p{Lu})/u, (first) => first.toLowerCase());
}

function causeOf({ entry: { cause, outcome, missed }, state }: CountedRun): string {
  if (state === "missed") return (missed && kindOf(missed)) || "no worker recorded anything";
  if (cause) return CAUSE_WORDS[cause];
  if (!outcome) return "the worker never reported an end";
  return (
    Object.entries(OUTCOME_WORDS).find(([code]) => outcome.startsWith(code))?.[1] ?? "an outcome that afk does not know"
  );
}

function sumOf(values: (number | undefined)[]): number | undefined {
  const known = values.filter((value) => value !== undefined);
  return known.length > 0 ? Number(known.reduce((sum, value) => sum + value, 0).toFixed(2)) : undefined;
}

const hoursOf = ({ startedAt, endedAt }: Entry): number | undefined =>
  startedAt && endedAt && endedAt >= startedAt ? (endedAt - startedAt) / HOUR : undefined;

/** What the runs with a price cost for each of their PRs that was merged. Other runs' PRs would count as free. */
function costsOf(runs: CountedRun[]): Pick<Totals, "priced" | "dollars" | "dollarsPerMerge"> {
  const priced = runs.filter(({ entry }) => entry.dollars !== undefined);
  const merged = new Set(priced.filter((run) => fateOf(run) === "merged").map(({ pull }) => pull?.number)).size;
  const dollars = sumOf(priced.map(({ entry }) => entry.dollars));
  return { priced: priced.length, dollars, dollarsPerMerge: dollars && merged ? sumOf([dollars / merged]) : undefined };
}

/** `firsts` are the runs for which their PR counts. */
function totalsOf(runs: CountedRun[], firsts: Set<CountedRun>): Totals {
  const pulls = (state: Pull["state"]) => runs.filter((run) => firsts.has(run) && fateOf(run) === state).length;
  const inState = (state: State) => runs.filter((run) => run.state === state).length;
  return {
    runs: runs.length,
    merged: pulls("merged"),
    open: pulls("open"),
    closed: pulls("closed"),
    unknown: new Set(runs.flatMap(({ entry, pull }) => (pull ? [] : (pullNumber(entry.pr) ?? [])))).size,
    halted: inState("halted"),
    stuck: inState("stuck"),
    missed: inState("missed"),
    doubtful: runs.filter(({ entry }) => entry.doubts?.length).length,
    followUps: runs.filter(({ entry, state }) => state !== "missed" && entry.assignment?.todo.length).length,
    hours: sumOf(runs.map(({ entry }) => hoursOf(entry))),
    tokens: sumOf(runs.map(({ entry }) => entry.tokens || undefined)),
    ...costsOf(runs),
  };
}

function resultOf(run: CountedRun): keyof Results {
  if (run.state === "halted" || run.state === "stuck") return "halted";
  return run.state === "missed" ? "missed" : (run.state === "done" && fateOf(run)) || "other";
}

function resultsOf(runs: CountedRun[]): Results {
  const results = { merged: 0, open: 0, closed: 0, halted: 0, missed: 0, other: 0 };
  for (const run of runs) results[resultOf(run)]++;
  return results;
}

function pastRunOf(run: CountedRun): PastRun {
  const { entry, state, pull } = run;
  const [result, number, url] = [resultOf(run), pull?.number ?? pullNumber(entry.pr), pull?.url ?? entry.pr];
  return {
    prd: entry.id,
    title: oneLine(entry.title),
    state,
    result,
    cause: result === "halted" || result === "missed" ? causeOf(run) : undefined,
    pr: url && number !== undefined ? { number, url } : undefined,
    checked: entry.checked,
    inspected: entry.inspected === true,
    doubts: entry.doubts?.map(({ code }) => code) ?? [],
    hours: sumOf([hoursOf(entry)]),
    dollars: entry.dollars,
  };
}

/** `runs` are in the order in which they ran. */
export function tally(runs: CountedRun[]): Pick<Report, "totals" | "causes" | "nights"> {
  const firsts = new Set(distinctBy(runs, ({ pull }) => pull?.number));
  const failures = runs.flatMap((run) =>
    run.state === "halted" || run.state === "stuck" || run.state === "missed"
      ? { state: run.state, cause: causeOf(run) }
      : [],
  );
  const causes = [...groupBy(failures, ({ state, cause }) => `${state} ${cause}`).values()].map((same) => ({
    ...same[0],
    runs: same.length,
  }));
  return {
    totals: totalsOf(runs, firsts),
    causes: causes.sort((a, b) => b.runs - a.runs),
    nights: [...groupBy(runs, ({ entry }) => entry.night)].map(([night, own]) => ({
      night,
      totals: totalsOf(own, firsts),
      results: resultsOf(own),
      runs: own.map(pastRunOf),
    })),
  };
}
