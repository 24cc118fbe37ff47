import { lstatSync, mkdirSync, mkdtempSync, readdirSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { digest } from "../../core/digest.ts";
import type { LocalSettings } from "../../generated/schemas.ts";
import { type Ended, runProgram, type Watch } from "../process/program.ts";
import { endTree } from "../process/tree.ts";
import { removeAll, removePlaceholders } from "../remove.ts";
import { type Confined, confine, proxyTreeOf } from "./confine.ts";
import type { Places, Policy, TempFolders } from "./policy.ts";

export interface ConfinedCommand extends Watch {
  /**
   * Set for `install`, and says whose code it installs. Only trusted code gets the open network and adds to the package
   * cache, and only before anything else has run in this sandbox. Any other install gets the hosts that those used.
   */
  installs?: "trusted" | "untrusted";
  input?: string;
  env?: Record<string, string>;
}

/** Where the programs of one clone run, one at a time. */
export interface Sandbox extends TempFolders {
  /** Its real path, which also names its process tree. */
  clone: string;
  /** The whole environment of commands. */
  env: NodeJS.ProcessEnv;
  /** Missing with `sandbox: off`. */
  policy?: Policy;
  /** Runs a shell command in the clone. */
  run(command: string, options?: ConfinedCommand): Promise<Ended>;
  /** The hosts that the last command asked its proxy for in vain, as `host:port`. */
  refused(): string[];
  /** For an agent that confines its commands itself. It gives shell lines to run within that sandbox before each. */
  beginTurn(): string;
  /** Removes the temp folders, and its copy of the package cache. */
  close(): void;
}

const tempPrefix = (clone: string): string => `afk-${digest(clone).slice(0, 8)}-`;

/** A socket's path may have only about a hundred bytes, and a Mac's TMPDIR takes half of them. */
const tempRoot = (): string => (process.platform === "darwin" ? "/tmp" : tmpdir());

const open = new Set<Sandbox>();
const openOn = (clone: string): Sandbox[] => [...open].filter((sandbox) => sandbox.clone === clone);

/** Closes this clone's sandboxes. It also ends the processes, and removes the files, that a killed afk left for it. */
export async function clearSandbox(path: string): Promise<void> {
  if (!lstatSync(path, { throwIfNoEntry: false })) return;
  const clone = realpathSync(path);
  for (const tree of [clone, proxyTreeOf(clone)]) await endTree(tree);
  for (const sandbox of openOn(clone)) sandbox.close();
  removePlaceholders(clone);
  const prefix = tempPrefix(clone);
  for (const name of readdirSync(tempRoot())) if (name.startsWith(prefix)) removeAll(join(tempRoot(), name));
}

function unconfined(clone: string, temp: string): Confined {
  const env = { ...process.env, TMPDIR: temp, CI: "true" };
  return {
    env,
    run: (command, options = {}) =>
      runProgram({
        ...options,
        argv: ["/bin/sh", "-c", command],
        cwd: clone,
        tree: clone,
        env: { ...env, ...options.env },
      }),
    refused: () => [],
    beginTurn: () => "",
    close() {},
  };
}

/** The clone must exist. Several sandboxes may be open at once, also on one clone. */
export async function openSandbox(settings: LocalSettings["sandbox"], places: Places): Promise<Sandbox> {
  const clone = realpathSync(places.clone);
  if (openOn(clone).length === 0) await clearSandbox(clone);
  // Not beside the clone, whose path is too long for a socket's.
  const own = realpathSync(mkdtempSync(join(tempRoot(), tempPrefix(clone))));
  const folders = { own, temp: join(own, "t"), shown: join(own, "s") };
  for (const folder of [folders.temp, folders.shown]) mkdirSync(folder);

  async function installTrusted(command: string, options: ConfinedCommand): Promise<void> {
    await places.withTrustedCode?.(async (trusted) => {
      const other = await openSandbox(settings, { ...places, clone: trusted, isReadOnly: false });
      await other.run(command, { ...options, installs: "trusted" }).finally(other.close);
    });
  }

  const within =
    settings === "off"
      ? unconfined(clone, folders.temp)
      : await confine(settings, { ...places, clone }, folders, installTrusted);
  const sandbox: Sandbox = {
    ...folders,
    ...within,
    clone,
    close() {
      open.delete(sandbox);
      within.close();
      removeAll(own);
    },
  };
  open.add(sandbox);
  return sandbox;
}
