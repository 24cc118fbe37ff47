import { existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { textOf } from "../../core/folders.ts";
import type { SandboxSettings } from "../../generated/schemas.ts";
import { locatedPaths } from "./environment.ts";
import { checkoutsOf, hiddenPaths } from "./hidden.ts";
import { isWithin, isWithinAny, outermost, realHome, realPaths, searchPath } from "./paths.ts";
import { holdsCredential } from "./secrets.ts";
import { machineSockets } from "./sockets.ts";
import { toolchains } from "./toolchains.ts";

/** What confined commands may do. afk's own sandbox and those of claude and codex are all set from it. */
export interface Policy {
  writable: string[];
  /** Stays read-only, also within what is writable. */
  readOnly: string[];
  hidden: string[];
  /** To hide as well where commands may use unix sockets. Sockets come and go, so ask just before each command. */
  sockets(): string[];
  /** Stays in sight within what is hidden, as does all that is writable. A hidden path within one stays hidden. */
  readable: string[];
  /** The user's own among the readable and the writable: their toolchains, and what afk.yaml lets in. */
  usersOwn: string[];
  hosts: string[];
}

export interface Places {
  clone: string;
  /** afk's package cache for this repo, made if it is missing. */
  cache: string;
  /** More to hide, such as afk's own store. The clone and the cache may lie within it. */
  hidden: string[];
  /** The user's checkout, which is hidden. */
  checkout?: string;
  /** Commands may read the clone and not write to it, as for an inspector. */
  isReadOnly?: boolean;
  /** Lends a fresh checkout of trusted code. `install` runs there where its package sources are not known yet. */
  withTrustedCode?(use: (clone: string) => Promise<void>): Promise<void>;
}

export interface TempFolders {
  /** The commands' temp folder. */
  temp: string;
  /** They can read this one, and not write to it. */
  shown: string;
  /** For what afk hands to an agent. It holds the other two. */
  own: string;
}

interface Given extends TempFolders {
  /** Where commands find their copy of the package cache. */
  cache: string;
  /** Settings files that commands may read. */
  settings: string[];
}

/** As written and as real paths, of those that exist. */
const bothWays = (paths: string[]): string[] =>
  paths.flatMap((path) => realPaths([path]).flatMap((real) => [path, real]));

/** What afk.yaml lets in. */
function letIn({ clone, checkout = clone }: Places, { read = [], write }: SandboxSettings) {
  const from = (folder: string, paths: string[]) =>
    paths
      .map((path) => resolve(folder, path.replace(/^~(?=\/|$)/, homedir())))
      // The clone is open anyway, and an agent could have left a link there that leads anywhere.
      .filter((path) => !isWithin(path, clone));
  const writes = from(clone, write);
  // A folder must exist before it can be let in.
  for (const path of writes) if (!existsSync(path)) mkdirSync(path, { recursive: true });
  return { reads: bothWays(from(checkout, read)), writes: bothWays(writes) };
}

/** The user's programs and certificates within what is hidden. */
function programsIn(hidden: string[], checkouts: string[]): string[] {
  // A checkout's own `.venv` would test the user's files and not the clone's. Dotfiles may make all of home a checkout.
  const apart = checkouts.filter((checkout) => !isWithin(realHome(), checkout));
  const opensTooMuch = (path: string) => isWithinAny(path, apart) || hidden.some((folder) => folder === path);
  const paths = [...toolchains(hidden), ...locatedPaths()].filter((path) => !bothWays([path]).some(opensTooMuch));
  return bothWays(paths).filter((path) => isWithinAny(path, hidden));
}

/** `npm config set --global` writes a token into the folder of Node.js. */
const globalNpmSettings = (): string[] =>
  realPaths(searchPath().map((folder) => join(folder, "../etc/npmrc"))).filter((path) => holdsCredential(textOf(path)));

export function policyOf(places: Places, given: Given, settings: SandboxSettings): Policy {
  const { clone, isReadOnly } = places;
  const { reads, writes } = letIn(places, settings);
  // Naming a hidden folder itself lets it in, as a command agent needs for its own login.
  const unlessNamed = (paths: string[]) => paths.filter((path) => !reads.includes(path) && !writes.includes(path));
  const checkouts = checkoutsOf(places.checkout);
  const hidden = unlessNamed(hiddenPaths([...checkouts, places.cache, ...places.hidden, ...globalNpmSettings()]));
  const programs = outermost(programsIn(hidden, checkouts));
  const writable = [...(isReadOnly ? [] : [clone]), given.temp, given.cache, ...realPaths(writes)];
  return {
    writable,
    readOnly: [isReadOnly ? clone : join(clone, ".git")],
    hidden,
    sockets: () => unlessNamed(machineSockets()).filter((path) => !isWithin(path, given.own)),
    readable: [...new Set([clone, given.shown, ...writable, ...programs, ...given.settings, ...reads])],
    usersOwn: [...programs, ...reads, ...writes],
    hosts: settings.hosts,
  };
}
