import type { LocalSettings } from "../generated/schemas.ts";
import type { Account } from "./agents/agent.ts";

const ON_AN_API_KEY = 25;

/** The dollars that one run may spend. A login has its usage limit instead. */
export const budgetOf = (settings: LocalSettings, pays: Account["pays"] | undefined): number | undefined =>
  settings.budget ?? (pays === "api-key" ? ON_AN_API_KEY : undefined);
