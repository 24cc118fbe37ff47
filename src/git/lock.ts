// One changing command at a time in a clone. Each process writes a file of its own and then looks for the others',
// so two can never both go ahead, and clearing a dead one's file cannot remove a live one's.
import { readdirSync, rmSync } from "node:fs";
import { uptime } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { AfkError } from "../core/diagnostics.ts";
import { readState, stateFolder, writeState } from "./state-files.ts";

const HEARTBEAT_MS = 10_000;
const STALE_SECONDS = 60;
const ATTEMPTS = 5;

const nameOf = (pid: number): string => `lock-${pid}`;
const remove = (gitDir: string, pid: number): void => rmSync(join(stateFolder(gitDir), nameOf(pid)), { force: true });

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** The heartbeat tells a holder from a process that got its id later. It is uptime, which no clock change moves. */
function holds(gitDir: string, pid: number): boolean {
  return isRunning(pid) && Math.abs(uptime() - Number(readState(gitDir, nameOf(pid)))) <= STALE_SECONDS;
}

function otherHolder(gitDir: string): number | undefined {
  const pids = readdirSync(stateFolder(gitDir)).map((name) => Number(name.match(/^lock-(\d+)$/)?.[1]));
  for (const pid of pids.filter((pid) => pid > 0 && pid !== process.pid)) {
    if (holds(gitDir, pid)) return pid;
    // A live process may be about to write its file again.
    if (!isRunning(pid)) remove(gitDir, pid);
  }
  return undefined;
}

/** Returns the release, which is synchronous so that it can run at exit. */
export async function acquireLock(gitDir: string): Promise<() => void> {
  const beat = () => writeState(gitDir, nameOf(process.pid), uptime());
  for (let attempt = 1; ; attempt++) {
    beat();
    const holder = otherHolder(gitDir);
    if (holder === undefined) break;
    remove(gitDir, process.pid);
    if (attempt === ATTEMPTS) {
      throw new AfkError({
        summary: "Another afk is already running in this repo",
        detail: `Process ${holder} holds the lock.`,
        fix: "Wait for it to end, or stop it. The lock then clears itself.",
      });
    }
    // Two that start together both step back, and chance lets one go first.
    await sleep(20 + Math.random() * 130);
  }
  const heart = setInterval(() => {
    try {
      beat();
    } catch {
      // A full disk is reported by the next real write, where the step can be undone.
    }
  }, HEARTBEAT_MS).unref();
  return () => {
    clearInterval(heart);
    remove(gitDir, process.pid);
  };
}
