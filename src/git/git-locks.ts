// Locks of git's own. afk never removes one, since it cannot know whose it is.
import { existsSync } from "node:fs";
import { refuseIfAny } from "../core/diagnostics.ts";
import { repeat } from "../core/retry.ts";
import { shellWord } from "../core/text.ts";
import type { Diagnostic } from "../generated/schemas.ts";

export const lockLeftByGit = (file: string): Diagnostic => ({
  summary: "git has left a lock in this repo",
  detail: `${file} exists. Another git command is running, or one was killed.`,
  fix: "If none is running, remove the lock:",
  command: `rm ${shellWord(file)}`,
});

/** An editor takes these locks for a moment all the time, so only one that stays is refused. */
export async function awaitUnlocked(files: string[]): Promise<void> {
  const locks = () => files.map((file) => `${file}.lock`).filter((lock) => existsSync(lock));
  const left = await repeat(locks, ({ length }, repeats) => length > 0 && repeats < 10 && 100);
  refuseIfAny(left.map(lockLeftByGit));
}
