// The `afk work` of a repo, as other processes see it and start it.
import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { closeSync, existsSync, fstatSync, openSync, readFileSync } from "node:fs";
import { delimiter } from "node:path";
import { AfkError } from "../../core/diagnostics.ts";
import { writeIn } from "../../core/folders.ts";
import { type Lock, lockIn, pidOf } from "../../core/lock.ts";
import { repeat } from "../../core/retry.ts";
import { iso } from "../../core/time.ts";
import { searchPath } from "../../run/sandbox/paths.ts";
import { repoKey, stateFolder } from "./folders.ts";

const START_POLL_MS = 50;
const START_POLLS = 600;

/** Held by the repo's one `afk work`. */
export const workLock = (repoUrl: string): Lock => lockIn(stateFolder("locks", `work-${repoKey(repoUrl)}`));

/** Held as well where a person or a service manager started it, which tells `apply` to leave it alone. */
export const byHandLock = (repoUrl: string): Lock => lockIn(stateFolder("locks", `by-hand-${repoKey(repoUrl)}`));

export const isWatched = (repoUrl: string): boolean => workLock(repoUrl).others().length > 0;

/** What `afk work` prints in the background. Each day's start begins a new file, so that old ones can go. */
const workLog = (repoUrl: string): string =>
  stateFolder("work", `${iso(Date.now()).slice(0, 10)}-${repoKey(repoUrl)}.log`);

/** Starts afk with this process's environment. Where an upgrade has moved node or afk, the one on PATH takes over. */
export function spawnAfk(args: string[], options: SpawnOptions): ChildProcess {
  const [node = "", script = ""] = process.argv;
  if (!existsSync(script)) return spawn("afk", args, options);
  return spawn(existsSync(node) ? node : "node", [...process.execArgv, script, ...args], options);
}

/** Starts afk where a closed terminal cannot reach it. `said` is what it has printed since. */
export function spawnDetached(args: string[], cwd: string, repoUrl: string): { child: ChildProcess; said(): string } {
  const file = workLog(repoUrl);
  const log = writeIn(stateFolder("work"), () => openSync(file, "a", 0o600));
  const from = fstatSync(log).size;
  const env = { ...process.env, PATH: searchPath().join(delimiter) };
  const child = spawnAfk(args, { cwd, env, detached: true, stdio: ["ignore", log, log] });
  // A failed start also shows as an exit code.
  child.on("error", () => {}).unref();
  closeSync(log);
  return { child, said: () => readFileSync(file).toString("utf8", from).trim() };
}

/** Starts `afk work` in the background. It replaces an earlier one, so the environment that pre-flight tried counts. */
export async function wake(root: string, repoUrl: string): Promise<void> {
  if (byHandLock(repoUrl).others().length > 0) return;
  const { child, said } = spawnDetached(["work", "--background"], root, repoUrl);
  const hasLock = () => workLock(repoUrl).others().map(pidOf).includes(Number(child.pid));
  const isRunning = () => child.exitCode === null && child.signalCode === null;
  const hasStarted = await repeat(hasLock, (has, polls) => !has && isRunning() && polls < START_POLLS && START_POLL_MS);
  // With 0, it found nothing left to do, or another that started at the same moment does it.
  if (hasStarted || child.exitCode === 0) return;
  throw new AfkError({
    summary: "afk work did not start, so nothing will run the bookings",
    output: said() || undefined,
    fix: "Start it by hand, and leave it running:",
    command: "afk work",
  });
}
