// A temp folder in memory. On a disk, making and removing the files of git repos takes a fifteenth of the tests' time.
import { accessSync, constants, mkdtempSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const MEMORY = "/dev/shm";
const NEEDED_BYTES = 2 ** 30;

/** Sets STAND_IN_MEMORY where there is one. macOS has none, and that of a container is often small and runs no script. */
export function setup() {
  let folder;
  try {
    const { bavail, bsize } = statfsSync(MEMORY);
    folder = mkdtempSync(join(MEMORY, "afk-"));
    writeFileSync(join(folder, "script"), "", { mode: 0o755 });
    accessSync(join(folder, "script"), constants.X_OK);
    if (bavail * bsize > NEEDED_BYTES) process.env.STAND_IN_MEMORY = folder;
  } catch {
    // The tests use the usual temp folder.
  }
  return () => folder && rmSync(folder, { recursive: true, force: true });
}
