import { mkdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { SandboxSettings } from "../../generated/schemas.ts";
import { secretPaths } from "./secrets.ts";
import { machineSockets } from "./sockets.ts";

/** What confined commands may do. afk's own sandbox and those of claude and codex are all set from it. */
export interface Policy {
  writable: string[];
  /** Within what is writable. */
  readOnly: string[];
  /** A writable folder within one of these stays in reach. */
  hidden: string[];
  /** To hide as well where commands may use unix sockets. Sockets come and go, so ask just before each command. */
  sockets(): string[];
  /** Stays in sight within what is hidden. */
  readable: string[];
  /** Hidden files that must still open, with other text in them: Yarn 1 stops at one that does not. */
  masked: string[];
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
  /** Commands may read the clone and not write to it, as for an inspector. */
  isReadOnly?: boolean;
}

export interface TempFolders {
  /** The commands' temp folder. */
  temp: string;
  /** They can read this one, and not write to it. */
  shown: string;
  /** For what afk hands to an agent. It holds the other two. */
  own: string;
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

export function policyOf(places: Places, { shown, temp }: TempFolders, { hosts, write }: SandboxSettings): Policy {
  const allowed = write.map((path) => made(resolve(places.clone, path.replace(/^~(?=\/|$)/, homedir()))));
  const writable = [places.clone, temp, made(places.cache), ...allowed];
  // Naming a hidden folder itself lets it in, as a command agent needs for its own login.
  const unlessAllowed = (paths: string[]) => paths.filter((path) => !allowed.includes(path));
  const secrets = unlessAllowed(secretPaths(places));
  return {
    writable,
    readOnly: [places.isReadOnly ? places.clone : join(places.clone, ".git")],
    hidden: secrets,
    masked: secrets.filter((path) => /\/\.?(npm|yarn)rc$/.test(path)),
    sockets: () => unlessAllowed(machineSockets()),
    readable: [shown, ...writable],
    hosts,
  };
}
