// What the runners say of the runs that have no outcome.
import { MINUTE } from "../core/time.ts";
import type { Observation } from "../history/state.ts";
import type { Entry } from "../model/entry.ts";
import { rulesFor, runnerFor } from "../runners/index.ts";
import type { RunReport } from "../runners/runner.ts";
import type { Sources } from "../survey/observe.ts";
import { type Gaps, noting } from "./github.ts";

/** Asks a runner's service about one trigger. Undefined leaves it unasked. */
export type AskService = (trigger: string) => Promise<RunReport | undefined>;

export const askService =
  (sources: Sources): AskService =>
  async (trigger) =>
    (await sources.runner(rulesFor(trigger).name)).report(trigger);

/** Each question about a routine costs a little of the account's usage. */
const BETWEEN_QUESTIONS = 20 * MINUTE;

/** For following a night: where asking costs quota, it repeats its last answer for 20 minutes, and for good once the run has ended. */
export function sparingly(ask: AskService, clock: Sources["clock"]): AskService {
  const asked = new Map<string, { at: number; report?: RunReport }>();
  return async (trigger) => {
    if (runnerFor(trigger).traits.asking !== "quota") return ask(trigger);
    const [last, now] = [asked.get(trigger), clock.now()];
    if (last && (last.report?.state === "ended" || now - last.at < BETWEEN_QUESTIONS)) return last.report;
    // Noted before asking, so that a question that fails is not repeated at once either.
    asked.set(trigger, { ...last, at: now });
    const report = await ask(trigger);
    asked.set(trigger, { at: now, report });
    return report;
  };
}

async function observeInFull(sources: Sources, id: string): Promise<Observation | undefined> {
  const runner = await sources.runner(rulesFor(id).name);
  const [trigger, report] = await Promise.all([runner.get(id), runner.report(id)]);
  if (!trigger) return undefined;
  const closes = trigger.request && "runner" in trigger.request ? trigger.request.closes : undefined;
  return { ...report, unattended: trigger.unattended, closes: closes ? Date.parse(closes) : undefined };
}

/** By PRD. A runner that costs quota is asked only once the slot has passed, and none where the user cannot see the run. */
export async function readObservations(entries: Entry[], sources: Sources, ask: AskService, gaps: Gaps) {
  const observations = new Map<string, Observation>();
  /** By runner, its word on its first booking that is not due. That shows whether anything will start the others. */
  const ahead = new Map<string, Observation | undefined>();
  for (const { id, trigger, mine, outcome, missed, slot = 0 } of entries) {
    if (!trigger || outcome || missed) continue;
    const { asking, visibleFrom } = runnerFor(trigger).traits;
    const isFree = asking === "free";
    if (!isFree && !mine && visibleFrom !== "repo") continue;
    if (!isFree && slot > sources.clock.now()) {
      if (asking === "quota" || sources.offline) continue;
      const { name } = rulesFor(trigger);
      if (!ahead.has(name)) ahead.set(name, await ask(trigger).catch(() => undefined));
      const first = ahead.get(name);
      if (first?.unattended) observations.set(id, first);
      continue;
    }
    if (!isFree && sources.offline) {
      gaps.add("what the service says of the runs with no result");
      continue;
    }
    const asked = isFree ? observeInFull(sources, trigger) : ask(trigger);
    const observation = await asked.catch(noting(gaps, "what the runner says of the runs with no result"));
    if (observation) observations.set(id, observation);
  }
  return observations;
}
