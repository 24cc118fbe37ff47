import type { LocalSettings } from "../generated/schemas.ts";
import type { Account } from "./agents/agent.ts";

const ON_AN_API_KEY = 25;

/** The dollars that one run may spend. A login has its usage limit instead. */
export const budgetOf = (settings: LocalSettings, pays: Account["pays"] | undefined): number | undefined =>
  settings.budget ?? (pays === "api-key" ? ON_AN_API_KEY : undefined);

/** Dollars for a million tokens, whatever the model. They are those of a large one, so that a cap errs on the safe side. */
const RATES = { input: 5, cached: 0.5, output: 25 };

/** For tokens whose cost the agent has not reported. `input` is without those that were read from the cache. */
export const estimateOf = ({ input, cached, output }: typeof RATES): number =>
  (input * RATES.input + cached * RATES.cached + output * RATES.output) / 1e6;
