// Where the local runner keeps its files. All of it is outside the repo, and only the user can read it.
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { digest } from "../../core/digest.ts";

function xdg(variable: string, fallback: string): string {
  const given = process.env[variable];
  return join(given && isAbsolute(given) ? given : join(homedir(), fallback), "afk");
}

export const stateFolder = (...inside: string[]): string => join(xdg("XDG_STATE_HOME", ".local/state"), ...inside);

/** A run's log, its patches, and its clone while it has one. */
export const runFolder = (id: string): string => stateFolder("runs", id);

export const repoKey = (repoUrl: string): string => digest(repoUrl.toLowerCase());

/** Each repo has its own package cache, so that one repo's agent cannot plant a package for another. */
export const cacheFolder = (repoUrl: string): string => join(xdg("XDG_CACHE_HOME", ".cache"), repoKey(repoUrl));
