// afk's private notes, kept under the git directory where no commit can pick them up.

import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { textOf, writeIn } from "../core/folders.ts";
import { parseJson } from "../core/json.ts";

export const stateFolder = (gitDir: string): string => join(gitDir, "afk");

/** A file that is missing or corrupt counts as empty, so that broken state never blocks a clean-up. */
export const readState = (gitDir: string, name: string): unknown => parseJson(textOf(join(stateFolder(gitDir), name)));

export function writeState(gitDir: string, name: string, value: unknown): void {
  const folder = stateFolder(gitDir);
  writeIn(folder, () => writeFileAtomic.sync(join(folder, name), JSON.stringify(value)));
}
