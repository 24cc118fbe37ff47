// The empty folder in which claude runs, so that no repo's hooks or settings apply.

import { readdirSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { makeTempFolder } from "../../core/folders.ts";
import { DAY } from "../../core/time.ts";

/** claude names what it keeps of a folder after that folder's path. */
const KEPT_OF_OURS = /-afk-claude-[a-z0-9]{6}$/i;

export const makeFolder = (): string => makeTempFolder("claude");

/**
 * claude saves a long result, such as the list of the account's routines, under its own `projects` folder.
 * That goes too, and so does what an afk that was killed left there over a day ago.
 */
export function removeFolder(folder: string): void {
  const remove = (path: string) => rmSync(path, { recursive: true, force: true });
  try {
    remove(folder);
    const projects = join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "projects");
    for (const name of readdirSync(projects).filter((each) => KEPT_OF_OURS.test(each))) {
      const path = join(projects, name);
      if (name.endsWith(basename(folder)) || statSync(path).mtimeMs < Date.now() - DAY) remove(path);
    }
  } catch {
    // Most often there is no such folder, and tidying up must not fail a command.
  }
}
