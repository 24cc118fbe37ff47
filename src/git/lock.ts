import { join } from "node:path";
import { AfkError } from "../core/diagnostics.ts";
import { lockIn, pidOf } from "../core/lock.ts";
import { stateFolder } from "./state-files.ts";

const ATTEMPTS = 10;

/** One command at a time may change a clone. Returns the release, which is synchronous so that it can run at exit. */
export async function acquireLock(gitDir: string): Promise<() => void> {
  const lock = lockIn(join(stateFolder(gitDir), "lock"));
  if (await lock.take(ATTEMPTS)) return () => lock.release();
  throw new AfkError({
    summary: "Another afk is already running in this repo",
    detail: `Process ${lock.others().map(pidOf).join(", ")} holds the lock.`,
    fix: "Wait for it to end, or stop it. The lock then clears itself.",
  });
}
