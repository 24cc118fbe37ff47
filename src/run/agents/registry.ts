import type { LocalSettings } from "../../generated/schemas.ts";
import type { Agent } from "./agent.ts";
import { claude } from "./claude/claude.ts";
import { codex } from "./codex/codex.ts";
import { commandAgent } from "./command.ts";

const AGENTS = { claude, codex };

export const agentFor = (setting: LocalSettings["agent"]): Agent =>
  typeof setting === "string" ? AGENTS[setting] : commandAgent(setting);
