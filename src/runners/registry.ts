// The runners that afk has. A new one is a folder beside these, a line in this table, and one in open.ts.
import type { RunnerName } from "../generated/schemas.ts";
import { localRules } from "./local/rules.ts";
import { routinesRules } from "./routines/rules.ts";
import type { Request, RunnerRules } from "./runner.ts";

export const RULES: Record<RunnerName, RunnerRules> = { routines: routinesRules, local: localRules };

/** Models write the ledger too, so an id that no runner knows is taken for a routine's. */
export const rulesFor = (trigger: string): RunnerRules =>
  Object.values(RULES).find((rules) => rules.owns(trigger)) ?? routinesRules;

/** A routine's body has no room for the name of its runner. */
export const rulesOf = (request: Request): RunnerRules => RULES["runner" in request ? request.runner : "routines"];

/** The trigger as a message names it: its page, or else its id. */
export const triggerName = (trigger: string): string => rulesFor(trigger).url(trigger) ?? trigger;
