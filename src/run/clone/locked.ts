// The paths in which an agent's edits are not committed, unless a person has unlocked them.
import type { LocalRequest } from "../../generated/schemas.ts";
import { SETTINGS } from "./tree.ts";

/** A push starts these by itself, with the repo's secrets and before anybody has read them. */
const RUN_BY_CI = /^\.github(?:$|\/(?:workflows|actions)(?:\/|$))/i;

/** As a prompt names them. */
const NAMES = ".github/workflows/ .github/actions/ afk.yaml .claude/ .codex/ .mcp.json .gitmodules .lfsconfig".split(
  " ",
);

/** What an agent's own program leaves behind. It is nobody's work. */
export const isLitter = (path: string): boolean => /(?:^|\/)\.claude\/\.cc-writes(?:\/|$)/.test(path);

/** `unlock` has files and folders, with no slash at their ends. */
export const isUnlocked = (path: string, unlock: string[]): boolean =>
  unlock.some((open) => `${path}/`.toLowerCase().startsWith(`${open}/`.toLowerCase()));

export const isLocked = (path: string, unlock: string[]): boolean =>
  (SETTINGS.test(path) || RUN_BY_CI.test(path)) && !isUnlocked(path, unlock);

export const lockedNames = (unlock: string[]): string[] => NAMES.filter((name) => !isUnlocked(name, unlock));

/** Those of afk.yaml, and those of this one run. */
export const unlockedFor = ({ settings, unlock = [] }: LocalRequest): string[] => [
  ...(settings.unlock ?? []),
  ...unlock,
];
