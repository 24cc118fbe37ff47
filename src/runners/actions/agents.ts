// What a job needs in order to run claude or codex.
import type { LocalSettings } from "../../generated/schemas.ts";
import { AGENTS, namedAgentsOf } from "../../run/agents/registry.ts";

export const AGENT_KEYS = Object.values(AGENTS).flatMap(({ hosted }) => hosted.keys);

/** The agent and the inspector, where they are no commands of the user's. */
export const hostedAgents = (settings: LocalSettings) =>
  namedAgentsOf(settings).map(({ name, hosted }) => ({ name, ...hosted }));

/** The variables that afk.yaml lets in to commands. Each comes from the secret of its name. */
export const letIn = ({ sandbox }: LocalSettings): string[] => (sandbox === "off" ? [] : sandbox.env);

/** GitHub refuses any other name for a secret. */
export const canBeSecret = (name: string): boolean => /^(?!GITHUB_)[A-Z_]\w*$/i.test(name);
