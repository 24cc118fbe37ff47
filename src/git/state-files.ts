// afk's private notes, kept under the git directory where no commit can pick them up.
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { AfkError } from "../core/diagnostics.ts";

export const stateFolder = (gitDir: string): string => join(gitDir, "afk");

/** A file that is missing or corrupt counts as empty, so that broken state never blocks a clean-up. */
export function readState(gitDir: string, name: string): unknown {
  try {
    return JSON.parse(readFileSync(join(stateFolder(gitDir), name), "utf8"));
  } catch {
    return undefined;
  }
}

export function writeState(gitDir: string, name: string, value: unknown): void {
  try {
    mkdirSync(stateFolder(gitDir), { recursive: true });
    writeFileAtomic.sync(join(stateFolder(gitDir), name), JSON.stringify(value));
  } catch (error) {
    throw new AfkError({
      summary: `${stateFolder(gitDir)} cannot be written`,
      output: (error as Error).message,
      fix: "Check the folder's permissions and the free space.",
    }).causedBy(error);
  }
}
