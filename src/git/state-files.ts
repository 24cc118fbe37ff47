// afk's private notes, kept under the git directory where no commit can pick them up.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { writeIn } from "../core/folders.ts";
import { quietly } from "../core/quietly.ts";

export const stateFolder = (gitDir: string): string => join(gitDir, "afk");

/** A file that is missing or corrupt counts as empty, so that broken state never blocks a clean-up. */
export const readState = (gitDir: string, name: string): unknown =>
  quietly(() => JSON.parse(readFileSync(join(stateFolder(gitDir), name), "utf8")));

export function writeState(gitDir: string, name: string, value: unknown): void {
  const folder = stateFolder(gitDir);
  writeIn(folder, () => writeFileAtomic.sync(join(folder, name), JSON.stringify(value)));
}
