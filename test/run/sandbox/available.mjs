// Whether this machine can make a sandbox. Tests that need one use `test.skipIf(!hasSandbox)`.
import { spawnSync } from "node:child_process";

const LINUX = "command -v socat && command -v rg && bwrap --unshare-all --ro-bind / / --proc /proc true";

export const hasSandbox = process.platform === "darwin" || spawnSync("sh", ["-c", LINUX]).status === 0;

/** For the afk.yaml of a test that is not about confinement, and runs either way. */
export const sandboxLine = hasSandbox ? "" : "sandbox: off\n";

/** Vitest calls this before the tests. */
export function setup() {
  if (!hasSandbox) console.warn("Skipping the tests of confinement: they need bubblewrap, socat and ripgrep.");
  console.warn("The real claude and codex are not tested here: see `npm run test:agents`.");
}
