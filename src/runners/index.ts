// The runners that afk has. A new one is a folder beside these and a name in this table.
import type { RunnerName } from "../generated/schemas.ts";
import { actions } from "./actions/index.ts";
import { local } from "./local/index.ts";
import type { RunnerModule } from "./module.ts";
import { routines } from "./routines/index.ts";
import type { Request, RunnerRules } from "./runner.ts";

export const RUNNERS: Record<RunnerName, RunnerModule> = { local, routines, actions };

/** The runner of settings, stored plans and requests that name none. */
export const DEFAULT_RUNNER: RunnerName = "routines";

export const RUNNER_NAMES = Object.keys(RUNNERS) as RunnerName[];

export const runnersWhere = (test: (runner: RunnerModule) => unknown): RunnerName[] =>
  RUNNER_NAMES.filter((name) => test(RUNNERS[name]));

/** Those whose request is a `LocalRequest`. */
export const OWN_RUN_RUNNERS = runnersWhere(({ traits }) => traits.ownRun);

/** Cloud workers write the ledger too, and may garble an id. One that no runner knows is the default runner's. */
export const runnerFor = (trigger = ""): RunnerModule =>
  Object.values(RUNNERS).find(({ rules }) => trigger.startsWith(rules.idPrefix)) ?? RUNNERS[DEFAULT_RUNNER];

export const rulesFor = (trigger: string): RunnerRules => runnerFor(trigger).rules;

/** A routine's body has no room for the name of its runner. */
export const rulesOf = (request: Request): RunnerRules =>
  RUNNERS["runner" in request ? request.runner : DEFAULT_RUNNER].rules;

/** The trigger as a message names it: its page, or else its id. */
export const triggerName = (trigger: string): string => rulesFor(trigger).url(trigger) ?? trigger;
