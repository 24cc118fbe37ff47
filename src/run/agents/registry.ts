import type { LocalSettings } from "../../generated/schemas.ts";
import type { Agent } from "./agent.ts";
import { claude } from "./claude/claude.ts";
import { codex } from "./codex/codex.ts";
import { commandAgent } from "./command.ts";

const AGENTS = { claude, codex };

export const agentFor = (setting: LocalSettings["agent"]): Agent =>
  typeof setting === "string" ? AGENTS[setting] : commandAgent(setting);

/** Undefined where nothing inspects. By default an agent that afk knows by name also inspects, in a fresh session. */
export function inspectorOf({ agent, inspector }: LocalSettings): LocalSettings["agent"] | undefined {
  if (inspector === undefined) return typeof agent === "string" ? agent : undefined;
  return inspector === "none" ? undefined : inspector;
}
