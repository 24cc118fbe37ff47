// Waits for CI and the review bots, with no model. What they find is the run's next round.
import { Outage } from "../../core/diagnostics.ts";
import { count } from "../../core/text.ts";
import { MINUTE } from "../../core/time.ts";
import { localTime } from "../../core/zone.ts";
import { type CiCheck, type Pull, type PullDetails, summedUp, toMend } from "../../model/pull.ts";
import { MOST_TRIES, mayTryAgain, newReviews, sumOfTries } from "../../model/tries.ts";
import type { Run, Step } from "../context.ts";
import { showWork } from "../deliver.ts";
import { stopOf } from "../halt.ts";
import { unfinishedTasks, unpushedClone } from "../progress.ts";
import { currentRound, triesMade } from "../rounds.ts";
import { waitUntil } from "../waiting.ts";
import { listed } from "../words.ts";

/** For each push. */
const LONGEST_WAIT = 45 * MINUTE;
/** The wait ends this long before the next run's slot or the window's end, since a round needs some time. */
const SHORTEST_ROUND = 10 * MINUTE;
/** How long GitHub may take to show a push, and to list all of its checks. */
const SETTLING = 2 * MINUTE;
/** One request in 30 seconds. A look takes two where check runs are hidden, and one that fails has been tried four times. */
const PAUSES = { usual: 30_000, hidden: MINUTE, failed: 2 * MINUTE };

const isRunning = ({ result, excuse }: CiCheck): boolean => result === "pending" && !excuse;

/** Whether more checks or reviews are to come for the run's commit. `isEarly` holds while GitHub may still be listing them. */
function isUnderWay({ head, ports }: Run, details: PullDetails, isEarly: boolean): boolean {
  const { state, sha, checks, checksOnBase, awaitedBots, mergeable } = details;
  if (state !== "open") return false;
  if (sha !== head) return isEarly;
  if (checks.some(isRunning) || awaitedBots.length > 0) return true;
  // GitHub starts no workflow for a PR that conflicts.
  if (checks.length === 0 && checksOnBase) return mergeable !== false && (isEarly || !ports.startsNoWorkflows);
  return isEarly && checks.length < (checksOnBase ?? checks.length + 1);
}

const lastStart = ({ request: { closes }, ports }: Run): number =>
  Math.min(closes ? Date.parse(closes) : Infinity, ports.nextSlot?.() ?? Infinity) - SHORTEST_ROUND;

/** The last that GitHub has said of the PR. */
async function wait(run: Run, pull: Pull, since: number): Promise<PullDetails | undefined> {
  const { ports, log, signal, request } = run;
  const { clock } = ports;
  let details: PullDetails | undefined;
  for (let looks = 0; ; looks++) {
    let pause = PAUSES.failed;
    try {
      details = await ports.pulls.look(pull);
      if (!details || !isUnderWay(run, details, clock.now() < since + SETTLING)) return details;
      pause = details.incomplete ? PAUSES.hidden : PAUSES.usual;
    } catch (error) {
      log.step(`CI: ${stopOf(error).reason}`);
      if (error instanceof Outage) return details;
    }
    const until = Math.min(since + LONGEST_WAIT, lastStart(run));
    const next = clock.now() + pause;
    if (next > until) return details;
    if (looks === 0) {
      log.step(`CI: waiting for it and the review bots, until ${localTime(until, request.timezone)} at most`);
      ports.paused({ kind: "ci", until });
    }
    await waitUntil(next, clock, signal);
    if (signal.aborted) return details;
  }
}

/** Begins a round with what is the agent's to deal with, within the limits that hold for all runs on the PR. */
async function takeUp(run: Run, { checks, reviews: all }: PullDetails): Promise<void> {
  const { progress, ports, request, head, log } = run;
  const { rounds = [], work } = progress;
  // After a round that changed nothing, the agent would only be told the same again.
  const isOver = rounds.length >= MOST_TRIES || currentRound(progress).head === head;
  if (isOver || run.signal.aborted || ports.clock.now() > lastStart(run)) return;
  const tries = sumOfTries([work.tried ?? { checks: [] }, triesMade(progress)]);
  // A run that is to mend a red base is not excused by it.
  const own = checks.map((check) =>
    request.mend && check.excuse === "base" ? { ...check, excuse: undefined } : check,
  );
  const red = toMend(own).filter((name) => mayTryAgain(name, tries));
  const reviews = newReviews(all, tries);
  if (red.length + reviews.length === 0) return;

  const outputs = red.length > 0 ? await run.retry(() => ports.pulls.outputs(head, red)).catch(() => undefined) : [];
  const failedChecks = outputs ?? red.map((name) => ({ name, output: "" }));
  if (reviews.length > 0) log.step(`review: ${count(reviews.length, "new comment")} by ${authorsOf(reviews)}`);
  const todo = [
    ...(failedChecks.length > 0 ? (["red-ci"] as const) : []),
    ...(reviews.length > 0 ? (["review"] as const) : []),
  ];
  progress.rounds = [...rounds, { todo, failedChecks, reviews, head }];
}

const authorsOf = (reviews: { author: string }[]): string => listed([...new Set(reviews.map(({ author }) => author))]);

const stageOf = ({ head, progress }: Run): string => `${head} ${progress.rounds?.length ?? 0}`;

export const awaitCi: Step = {
  isDue(run) {
    const { request, progress, doneAt, signal } = run;
    // A build that lost its machine finds its own work on the branch.
    const hasWork = progress.head || (progress.work.kind === "build" && progress.onOrigin);
    // A run that has a question or a failure ends at once, so that a person can take it up.
    const isDelivered = hasWork && !unpushedClone(progress) && unfinishedTasks(progress).length === 0;
    return Boolean((request.closes || request.wait) && isDelivered) && doneAt.ci !== stageOf(run) && !signal.aborted;
  },
  async run(run) {
    const { progress, ports, head, log } = run;
    run.doneAt.ci = stageOf(run);
    // Where the PR cannot be written, the run's end tries again and says why.
    const { pull } = await showWork(run, undefined).catch(() => ({ pull: undefined }));
    if (!pull) return;
    const since = progress.ci?.head === head ? progress.ci.since : ports.clock.now();
    progress.ci = { head, since, result: "pending" };
    run.save();

    const details = await wait(run, pull, since).finally(() => ports.paused(undefined));
    if (details?.state === "open" && details.sha === head) {
      const { result: seen, failed } = summedUp(details);
      const result = seen !== "failed" && isUnderWay(run, details, false) ? "pending" : seen;
      progress.ci.result = result;
      if (result !== "none") log.step(`CI: ${result === "failed" ? `${listed(failed)} failed` : result}`);
      await takeUp(run, details);
    } else if (details) {
      log.step(`CI: not waited for, since the PR was ${details.state === "open" ? "pushed to" : details.state}`);
      progress.ci = undefined;
    }
    run.save();
  },
};
