import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";

/** Removes what an agent or a package manager made, read-only folders included. It follows no link. */
export function removeAll(path: string): void {
  const remove = () => rmSync(path, { recursive: true, force: true, maxRetries: 2 });
  try {
    remove();
  } catch {
    spawnSync("chmod", ["-R", "u+rwX", path]);
    remove();
  }
}
