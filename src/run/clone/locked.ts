// The paths in which an agent's edits are not committed, unless a person has unlocked them.
import type { LocalRequest } from "../../generated/schemas.ts";
import { SETTINGS_FOLDERS } from "../agents/registry.ts";

/** A push starts these by itself, with the repo's secrets and before anybody has read them. */
const RUN_BY_CI = /^\.github(?:$|\/(?:workflows|actions)(?:\/|$))/i;

/** These steer the agent's next session, in whichever folder they are. */
const AGENT_SETTINGS = [...SETTINGS_FOLDERS, ".mcp.json"];
/** These steer afk, or afk's own git. */
const ROOT_SETTINGS = ["afk.yaml", ".gitmodules", ".lfsconfig"];

/** As a prompt names them. */
const NAMES = [
  ...[".github/workflows/", ".github/actions/", "afk.yaml"],
  ...SETTINGS_FOLDERS.map((folder) => `${folder}/`),
  ...[".mcp.json", ".gitmodules", ".lfsconfig"],
];

export function isSettings(path: string): boolean {
  const lower = path.toLowerCase();
  return ROOT_SETTINGS.includes(lower) || lower.split("/").some((name) => AGENT_SETTINGS.includes(name));
}

/** What an agent's own program leaves behind. It is nobody's work. */
export const isLitter = (path: string): boolean => /(?:^|\/)\.claude\/\.cc-writes(?:\/|$)/.test(path);

/** `unlock` has files and folders, with no slash at their ends. */
export const isUnlocked = (path: string, unlock: string[]): boolean =>
  unlock.some((open) => `${path}/`.toLowerCase().startsWith(`${open}/`.toLowerCase()));

export const isLocked = (path: string, unlock: string[]): boolean =>
  (isSettings(path) || RUN_BY_CI.test(path)) && !isUnlocked(path, unlock);

export const lockedNames = (unlock: string[]): string[] => NAMES.filter((name) => !isUnlocked(name, unlock));

/** Those of afk.yaml, and those of this one run. */
export const unlockedFor = ({ settings, unlock = [] }: LocalRequest): string[] => [
  ...(settings.unlock ?? []),
  ...unlock,
];
