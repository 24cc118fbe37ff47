import type { LocalSettings } from "../generated/schemas.ts";
import type { Usage } from "../model/entry.ts";
import type { Account, Agent } from "./agents/agent.ts";

const ON_AN_API_KEY = 25;

export interface PaidAgent {
  agent: Pick<Agent, "name" | "cost">;
  account: Account | undefined;
}

/** The dollars that one run may spend. A login has its usage limit instead. */
export function budgetOf(settings: LocalSettings, { agent, account }: PaidAgent): number | undefined {
  if (agent.cost === "unknown") return undefined;
  return settings.budget ?? (account?.pays === "api-key" ? ON_AN_API_KEY : undefined);
}

/** Such as "paid by your Max plan" and "at most $25 a run". `each` is what the budget holds for. */
export function spendingOf(settings: LocalSettings, { agent, account }: PaidAgent, each: string): string[] {
  const budget = budgetOf(settings, { agent, account });
  const parts = [
    account && `paid by ${account.payer}`,
    settings.overage === "allow" && "with paid extra usage",
    budget !== undefined &&
      `at most $${budget} ${each}${agent.cost === "estimated" ? ", estimated from its tokens" : ""}`,
  ];
  return parts.flatMap((part) => part || []);
}

/** A figure that neither has, or that is 0 in both, is missing from the sum. */
export function sumOfUsage(one: Usage, other: Usage): Usage {
  const sum = (key: keyof Usage) => (one[key] ?? 0) + (other[key] ?? 0) || undefined;
  return { tokens: sum("tokens"), dollars: sum("dollars") };
}

/** Dollars for a million tokens, whatever the model. They are those of a large one, so that a cap errs on the safe side. */
const RATES = { input: 5, cached: 0.5, output: 25 };

/** For tokens whose cost the agent has not reported. `input` is without those that were read from the cache. */
export const estimateOf = ({ input, cached, output }: typeof RATES): number =>
  (input * RATES.input + cached * RATES.cached + output * RATES.output) / 1e6;
