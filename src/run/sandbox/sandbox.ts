import { lstatSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { shellWord } from "../../core/text.ts";
import type { LocalSettings } from "../../generated/schemas.ts";
import { type Ended, runProgram, type Watch } from "../process/program.ts";
import { endTree, idOf } from "../process/tree.ts";
import { removeAll } from "../remove.ts";
import { confinedEnvironment, NO_RETRIES, proxyEnvironment } from "./environment.ts";
import { type Places, type Policy, policyOf, type TempFolders } from "./policy.ts";

export interface Command extends Watch {
  /** Set for `install`, and says whose code it installs. Only trusted code gets the open network. */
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
  run(command: string, options?: Command): Promise<Ended>;
  /** Removes the temp folders. */
  close(): void;
}

/**
 * While a command runs, a sandbox stands an empty read-only file in for each protected name that does not exist, such
 * as `.bashrc`. A kill leaves them behind. git checks out no read-only file, so these are never the repo's own.
 */
export function removePlaceholders(clone: string): void {
  for (const folder of [clone, join(clone, ".claude")]) {
    if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) continue;
    for (const name of readdirSync(folder)) {
      const file = lstatSync(join(folder, name), { throwIfNoEntry: false });
      if (file?.isFile() && file.size === 0 && (file.mode & 0o222) === 0) rmSync(join(folder, name));
    }
  }
}

const tempPrefix = (clone: string): string => `afk-${idOf(clone).slice(0, 8)}-`;

/** Ends the processes, and removes the files, that a killed afk left for this clone. */
export async function clearSandbox(path: string): Promise<void> {
  if (!lstatSync(path, { throwIfNoEntry: false })) return;
  const clone = realpathSync(path);
  await endTree(clone);
  removePlaceholders(clone);
  const prefix = tempPrefix(clone);
  for (const name of readdirSync(tmpdir())) if (name.startsWith(prefix)) removeAll(join(tmpdir(), name));
}

/** The clone must exist. */
export async function openSandbox(settings: LocalSettings["sandbox"], places: Places): Promise<Sandbox> {
  await clearSandbox(places.clone);
  const clone = realpathSync(places.clone);
  // Not beside the clone, since the path of a socket in it may have only about a hundred bytes.
  const own = realpathSync(mkdtempSync(join(tmpdir(), tempPrefix(clone))));
  const folders = { own, temp: join(own, "t"), shown: join(own, "s") };
  const { temp, shown } = folders;
  for (const folder of [temp, shown]) mkdirSync(folder);
  const policy = settings === "off" ? undefined : policyOf({ ...places, clone }, folders, settings);
  const inherited =
    settings === "off" ? process.env : confinedEnvironment(shown, realpathSync(places.cache), settings.env);
  const always = { ...inherited, TMPDIR: temp, CI: "true" };
  const env = policy?.hosts.length === 0 ? { ...NO_RETRIES, ...always } : always;

  async function run(command: string, { installs, ...options }: Command = {}): Promise<Ended> {
    const online = installs === "trusted";
    const start = (line: string) =>
      runProgram({
        ...options,
        argv: ["/bin/sh", "-c", line],
        cwd: clone,
        tree: clone,
        env: { ...(online ? { ...proxyEnvironment(), ...always } : env), ...options.env },
      });
    if (!policy) return start(command);
    const { confined } = await import("./runtime.ts");
    // The library sets a TMPDIR of its own.
    const line = `TMPDIR=${shellWord(temp)} exec /bin/sh -c ${shellWord(command)}`;
    return confined(line, { policy, online, tree: clone, own }, start);
  }

  return { ...folders, clone, env, policy, run, close: () => removeAll(own) };
}
