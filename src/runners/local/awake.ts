// Keeps the machine from sleeping, where the system has a way.
import { spawn } from "node:child_process";
import { ask } from "../../core/programs.ts";

/** Each keeps it awake for as long as the command after it runs. */
const [KEEPER, ...OPTIONS]: [string, ...string[]] =
  process.platform === "darwin"
    ? ["caffeinate", "-i"]
    : ["systemd-inhibit", "--what=idle:sleep", "--mode=block", "--who=afk", "--why=Runs are booked"];

const PROBE_MS = 3000;

/** It tries, since systemd may refuse, as in a container or over ssh. */
export const canKeepAwake = async (): Promise<boolean> =>
  (await ask(KEEPER, [...OPTIONS, "true"], { timeout: PROBE_MS })).ok;

/** Returns what lets it sleep again. `refused` is called where the system does not go along. */
export function keepAwake(refused: () => void): () => void {
  // `cat` ends with its input, and so with afk, however that ends.
  const child = spawn(KEEPER, [...OPTIONS, "cat"], { stdio: ["pipe", "ignore", "ignore"], detached: true });
  child.on("error", refused).on("exit", (code) => code && refused());
  child.unref();
  return () => child.stdin.destroy();
}
