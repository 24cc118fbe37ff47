// What `afk check` found, for the ledger and for its report.
import type { CheckReport } from "../generated/schemas.ts";
import type { Doubt } from "../model/doubt.ts";
import type { JointCheck, PullAt } from "../model/joint-check.ts";
import type { Candidate, JointResult } from "../run/joint/check.ts";
import type { PullToCheck } from "./to-check.ts";

const pullAt = ({ pull, work }: Candidate): PullAt => ({ prd: work.prd.id, number: pull.number, head: pull.sha });
const isAmong = (one: PullAt, all: PullAt[] = []) =>
  all.some(({ number, head }) => number === one.number && head === one.head);

/** The result, where a run or an earlier check has seen just these commits pass on this tip of the base. */
export function knownResult(pulls: PullToCheck[], base: string): JointResult | undefined {
  const hasPassed = ({ held, checkedOn }: PullToCheck) =>
    (pulls.length === 1 && checkedOn === base) ||
    (held?.base === base &&
      held.passesWith?.length === pulls.length - 1 &&
      held.passesWith.every((other) => isAmong(other, pulls.map(pullAt))));
  const isKnown = pulls.every((pull) => !pull.judge && hasPassed(pull));
  return isKnown ? { base, passing: pulls, culprits: [], alone: new Map(), usage: {} } : undefined;
}

const rivalsOf = (one: Candidate, { culprits }: JointResult): Candidate[] =>
  culprits.flatMap(({ pull, against }) => (pull === one ? (against ?? []) : against === one ? pull : []));

/** A PR that fails when merged into the base alone gets a doubt, unless this check has judged it by itself. */
function aloneOf(one: PullToCheck, result: JointResult, at: number): JointCheck["alone"] {
  const failure = result.culprits.find(({ pull, against }) => pull === one && !against);
  const doubts: Doubt[] = failure
    ? [{ code: "not-clean", message: `${failure.why}, once it is merged into its base.` }]
    : [];
  const fresh = result.alone.get(one) ?? (failure && { on: result.base, passes: false, inspected: false, doubts, at });
  const earlier = one.held?.alone;
  if (!fresh || !earlier || one.judge === "whole") return fresh ?? earlier;
  // A new clean check says nothing against what an earlier inspection of this commit found.
  const kept = earlier.doubts.filter(({ code }) => code !== "not-clean" && code !== "flaky");
  return { ...fresh, inspected: earlier.inspected, doubts: [...fresh.doubts, ...kept] };
}

/** A clash with a PR that was left out of this check stands. */
export function jointCheckOf(one: PullToCheck, all: PullToCheck[], result: JointResult, at: number): JointCheck {
  const untried = (one.held?.clashes ?? []).filter(({ number }) => !all.some(({ pull }) => pull.number === number));
  return {
    head: one.pull.sha,
    base: result.base,
    passesWith: result.passing.includes(one) ? result.passing.filter((other) => other !== one).map(pullAt) : undefined,
    clashes: [...untried, ...rivalsOf(one, result).map(pullAt)],
    alone: aloneOf(one, result, at),
  };
}

export function reportOf(pulls: PullToCheck[], result: JointResult, baseBranch: string): CheckReport {
  const prs = pulls.map((one): CheckReport["prs"][number] => {
    const culprit = result.culprits.find(({ pull }) => pull === one);
    const failing = culprit && (culprit.against ? "clashes" : "fails");
    const { doubts: found = [], inspected = false } = aloneOf(one, result, 0) ?? {};
    const doubts = [...found, ...one.doubts.filter(({ message }) => !found.some((each) => each.message === message))];
    return {
      ...{ prd: one.entry.id, title: one.title, number: one.pull.number, url: one.pull.url },
      result: failing ?? (result.passing.includes(one) ? "passes" : "unchecked"),
      clashes: rivalsOf(one, result).map(({ work }) => work.prd.id),
      why: culprit?.why,
      inspected,
      doubts: doubts.filter(({ code }) => !culprit || code !== "not-clean"),
    };
  });
  return {
    format: "afk-check",
    version: 1,
    base: { branch: baseBranch, commit: result.base, failure: result.baseFails },
    passed: prs.every(({ result: outcome, doubts }) => outcome === "passes" && doubts.length === 0),
    prs,
    ...result.usage,
  };
}
