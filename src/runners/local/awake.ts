// Keeps the machine from sleeping, where the system has a way.
import { spawn } from "node:child_process";
import which from "which";

/** Each holds for as long as its `cat` runs, which ends with afk however that ends. */
const KEEPERS: Partial<Record<NodeJS.Platform, [string, ...string[]]>> = {
  darwin: ["caffeinate", "-i", "cat"],
  linux: ["systemd-inhibit", "--what=idle:sleep", "--mode=block", "--who=afk", "--why=Runs are booked", "cat"],
};

const keeper = KEEPERS[process.platform];

export const canKeepAwake = (): boolean => keeper !== undefined && which.sync(keeper[0], { nothrow: true }) !== null;

/** Returns what lets it sleep again. `refused` is called where the system does not go along. */
export function keepAwake(refused: () => void): () => void {
  if (!keeper) return () => {};
  const [program, ...args] = keeper;
  const child = spawn(program, args, { stdio: ["pipe", "ignore", "ignore"], detached: true });
  child.on("error", refused).on("exit", (code) => code && refused());
  child.unref();
  return () => child.stdin.destroy();
}
