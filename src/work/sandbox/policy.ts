import { mkdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { SandboxSettings } from "../../generated/schemas.ts";
import { secretPaths } from "./secrets.ts";

/** What confined commands may do. afk's own sandbox and those of claude and codex are all set from it. */
export interface Policy {
  writable: string[];
  /** Within what is writable. */
  readOnly: string[];
  /** A writable folder within one of these stays in reach. */
  hidden: string[];
  hosts: string[];
}

export interface Places {
  clone: string;
  /** afk's package cache, made if it is missing. Give each repo its own, since an agent can write to it. */
  cache: string;
  /** More to hide, such as afk's own store. The clone and the cache may lie within it. */
  hidden: string[];
  /** The user's checkout, whose `.env` files and git settings are hidden. */
  checkout?: string;
}

/** A folder must exist before it can be let in. */
function made(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    mkdirSync(path, { recursive: true });
    return realpathSync(path);
  }
}

export function policyOf(places: Places, temp: string, { hosts, write }: SandboxSettings): Policy {
  const allowed = write.map((path) => made(resolve(places.clone, path.replace(/^~(?=\/|$)/, homedir()))));
  return {
    writable: [places.clone, temp, made(places.cache), ...allowed],
    readOnly: [join(places.clone, ".git")],
    // Naming a hidden folder itself lets it in, as a command agent needs for its own login.
    hidden: secretPaths(places).filter((path) => !allowed.includes(path)),
    hosts,
  };
}
