// Where the local runner keeps its files. All of it is outside the repo, and only the user can read it.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { AfkError } from "../../core/diagnostics.ts";

function xdg(variable: string, fallback: string): string {
  const given = process.env[variable];
  return join(given && isAbsolute(given) ? given : join(homedir(), fallback), "afk");
}

export const stateFolder = (...inside: string[]): string => join(xdg("XDG_STATE_HOME", ".local/state"), ...inside);

/** A run's log, its patches, and its clone while it has one. */
export const runFolder = (id: string): string => stateFolder("runs", id);

/** A file name for any text. */
export const digest = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 16);

export const repoKey = (repoUrl: string): string => digest(repoUrl.toLowerCase());

/** Each repo has its own package cache, so that one repo's agent cannot plant a package for another. */
export const cacheFolder = (repoUrl: string): string => join(xdg("XDG_CACHE_HOME", ".cache"), repoKey(repoUrl));

/** Makes the folder, then writes in it. */
export function writeIn<T>(folder: string, write: () => T): T {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return write();
  } catch (error) {
    throw new AfkError({
      summary: `${folder} cannot be written`,
      output: (error as Error).message,
      fix: "Check the folder's permissions and the free space.",
    });
  }
}

export const isMissing = (error: unknown): boolean =>
  ["ENOENT", "ENOTDIR"].includes(`${(error as NodeJS.ErrnoException).code}`);

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
}
