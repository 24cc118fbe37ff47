// A lock is a folder. Each process puts in a file that names it, and then looks for the others', so two can never
// both go ahead. The name includes when the process started, so neither a reboot nor a reused id keeps a lock.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { once } from "../../core/once.ts";
import { digest, namesIn, stateFolder, writeIn } from "./folders.ts";

const bootId = once(() => readFileSync("/proc/sys/kernel/random/boot_id", "utf8"));

/** A process's state, and when it started. It throws where there is no such process. */
function statusOf(pid: number): { state?: string; started: string } {
  if (process.platform === "linux") {
    // The fields after the program's name, which may hold anything.
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)?.split(" ") ?? [];
    return { state: fields[0], started: `${bootId()} ${fields[19]}` };
  }
  const options = { encoding: "utf8", env: { TZ: "UTC", LC_ALL: "C" }, stdio: "pipe" } as const;
  const line = execFileSync("/bin/ps", ["-o", "stat=,lstart=", "-p", `${pid}`], options).trim();
  return { state: line[0], started: line.replace(/^\S+\s+/, "") };
}

/** One process, for all time: `<pid>-<when it started>`. */
export type ProcessName = string;

function nameOf(pid: number): ProcessName | undefined {
  try {
    const { state, started } = statusOf(pid);
    // A zombie has ended, and only its parent has not yet been told.
    return state === "Z" ? undefined : `${pid}-${digest(started)}`;
  } catch {
    return undefined;
  }
}

export const thisProcess = once((): ProcessName => `${nameOf(process.pid)}`);

export const pidOf = (name: ProcessName): number => Number.parseInt(name, 10);

export const isAlive = (name: ProcessName | undefined): boolean =>
  name !== undefined && (name === thisProcess() || (pidOf(name) > 0 && nameOf(pidOf(name)) === name));

export interface Lock {
  /** The living processes that have it, other than this one. */
  others(): ProcessName[];
  /** False where another process still has it after so many attempts, each a moment apart. */
  take(attempts: number): Promise<boolean>;
  isHeld(): boolean;
  /** With a name, it takes the lock away from that process. */
  release(name?: ProcessName): void;
}

export function lockNamed(lock: string): Lock {
  const folder = stateFolder("locks", lock);
  const release = (name = thisProcess()) => rmSync(join(folder, name), { force: true });
  const others = () => namesIn(folder).filter((name) => name !== thisProcess() && isAlive(name));
  return {
    others,
    release,
    isHeld: () => existsSync(join(folder, thisProcess())),
    async take(attempts) {
      for (const name of namesIn(folder)) if (!isAlive(name)) release(name);
      for (let attempt = 1; attempt <= attempts; attempt++) {
        writeIn(folder, () => writeFileSync(join(folder, thisProcess()), ""));
        if (others().length === 0) return true;
        release();
        // Two that start together both step back, and chance lets one go first.
        await sleep(10 + Math.random() * 60);
      }
      return false;
    },
  };
}
