// A lock is a folder. Each process puts in a file that names it, and then looks for the others', so two can never
// both go ahead. The name includes when the process started, so neither a reboot nor a reused id keeps a lock.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { digest } from "./digest.ts";
import { namesIn, writeIn } from "./folders.ts";
import { once } from "./memo.ts";
import { quietly } from "./quietly.ts";
import { repeat } from "./retry.ts";

const bootId = once(() => readFileSync("/proc/sys/kernel/random/boot_id", "utf8"));

/** A process's state, and when it started. It throws where there is no such process. */
function statusOf(pid: number): { state?: string; started: string } {
  if (process.platform === "linux") {
    // The fields after the program's name, which may hold anything.
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)?.split(" ") ?? [];
    return { state: fields[0], started: `${bootId()} ${fields[19]}` };
  }
  if (process.platform === "win32") {
    // Routines can be booked from Windows, which has no `ps`. There the id alone names a process.
    process.kill(pid, 0);
    return { started: "" };
  }
  const options = { encoding: "utf8", env: { TZ: "UTC", LC_ALL: "C" }, stdio: "pipe" } as const;
  const line = execFileSync("/bin/ps", ["-o", "stat=,lstart=", "-p", `${pid}`], options).trim();
  return { state: line[0], started: line.replace(/^\S+\s+/, "") };
}

/** `<pid>-<when it started>`, which no other process ever has. */
export type ProcessName = string;

/** Undefined where no such process is alive. */
export function processNameOf(pid: number): ProcessName | undefined {
  const status = quietly(() => statusOf(pid));
  // A zombie has ended, and only its parent has not yet been told.
  return status && status.state !== "Z" ? `${pid}-${digest(status.started)}` : undefined;
}

export const thisProcess = once((): ProcessName => `${processNameOf(process.pid)}`);

export const pidOf = (name: ProcessName): number => Number.parseInt(name, 10);

export const isAlive = (name: ProcessName | undefined): boolean =>
  name !== undefined && (name === thisProcess() || (pidOf(name) > 0 && processNameOf(pidOf(name)) === name));

export interface Lock {
  /** The living processes that have it, other than this one. */
  others(): ProcessName[];
  /** False where another process still has it after so many attempts, each a moment apart. */
  take(attempts: number): Promise<boolean>;
  isHeld(): boolean;
  /** With a name, it takes the lock away from that process. */
  release(name?: ProcessName): void;
}

export function lockIn(folder: string): Lock {
  const release = (name = thisProcess()) => rmSync(join(folder, name), { force: true });
  const others = () => namesIn(folder).filter((name) => name !== thisProcess() && isAlive(name));
  function tryToTake(): boolean {
    writeIn(folder, () => writeFileSync(join(folder, thisProcess()), ""));
    if (others().length === 0) return true;
    release();
    return false;
  }
  return {
    others,
    release,
    isHeld: () => existsSync(join(folder, thisProcess())),
    take(attempts) {
      for (const name of namesIn(folder)) if (!isAlive(name)) release(name);
      // Two that start together both step back, and the random pause lets one go first.
      return repeat(tryToTake, (isTaken, repeats) => !isTaken && repeats + 1 < attempts && 10 + Math.random() * 60);
    },
  };
}
