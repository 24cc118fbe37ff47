// The agents that afk knows by name. A new one is a folder beside these and a name in this table.
import type { LocalSettings } from "../../generated/schemas.ts";
import type { Attempt } from "../sandbox/probe.ts";
import type { Agent, NamedAgent } from "./agent.ts";
import { claude } from "./claude/claude.ts";
import { codex } from "./codex/codex.ts";
import { commandAgent } from "./command.ts";

export const AGENTS = { claude, codex };

export type AgentName = keyof typeof AGENTS;

export const AGENT_NAMES = Object.keys(AGENTS) as AgentName[];

export const SETTINGS_FOLDERS = Object.values(AGENTS).map(({ settingsFolder }) => settingsFolder);

export const agentFor = (setting: LocalSettings["agent"]): Agent =>
  typeof setting === "string" ? AGENTS[setting] : commandAgent(setting);

/** Undefined where nothing inspects. By default an agent that afk knows by name also inspects, in a fresh session. */
export function inspectorOf({ agent, inspector }: LocalSettings): LocalSettings["agent"] | undefined {
  if (inspector === undefined) return typeof agent === "string" ? agent : undefined;
  return inspector === "none" ? undefined : inspector;
}

/** Who holds a session that only reads: the inspector, or else the agent. */
export const readerOf = (settings: LocalSettings): LocalSettings["agent"] => inspectorOf(settings) ?? settings.agent;

/** The agent and the inspector, where they are no commands of the user's. */
export const namedAgentsOf = ({ agent, inspector }: LocalSettings): NamedAgent[] =>
  Object.values(AGENTS).filter(({ name }) => name === agent || name === inspector);

/** By name, how pre-flight tries the sandbox of each. */
export const trialsOf = (settings: LocalSettings): Record<string, Attempt> =>
  Object.fromEntries(namedAgentsOf(settings).map(({ name, trial }) => [name, trial]));
