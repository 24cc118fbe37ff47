import { spawnSync } from "node:child_process";
import { chmodSync, lstatSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { quietly } from "../core/quietly.ts";

const SLASH = Buffer.from("/");

const isFolder = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** Removes what an agent or a package manager made, read-only folders included. It follows no link. */
export function removeAll(path: string): void {
  const remove = () => rmSync(path, { recursive: true, force: true, maxRetries: 2 });
  try {
    remove();
  } catch {
    spawnSync("chmod", ["u+rwx", dirname(path)]);
    // chmod would follow a link that it is given by name.
    if (isFolder(path)) spawnSync("chmod", ["-R", "u+rwX", path]);
    remove();
  }
}

/**
 * Gives their owner back the files and folders that a command has locked, except within the folders of these names.
 * It follows no link. The path is given as bytes, since a name need not be UTF-8.
 */
export function unlockAll(path: Buffer, skipped: string[]): void {
  // What is another user's stays as it is.
  quietly(() => {
    const stats = lstatSync(path);
    const needed = stats.isDirectory() ? 0o700 : stats.isFile() ? 0o400 : 0;
    if ((stats.mode & needed) !== needed) chmodSync(path, stats.mode | needed);
    for (const name of stats.isDirectory() ? readdirSync(path, "buffer") : [])
      if (!skipped.includes(name.toString())) unlockAll(Buffer.concat([path, SLASH, name]), skipped);
  });
}

/** Where a link stands in the place of one of the path's folders, that link is removed instead. */
export function removeWithin(root: string, path: string): void {
  let reached = root;
  for (const name of path.split("/").filter(Boolean)) {
    reached = join(reached, name);
    if (!isFolder(reached)) break;
  }
  removeAll(reached);
}

/**
 * While a command runs, a sandbox stands an empty read-only file in for each protected name that does not exist, such
 * as `.bashrc`. A kill leaves them behind. git checks out no read-only file, so these are never the repo's own.
 */
export function removePlaceholders(clone: string): void {
  for (const folder of [clone, join(clone, ".claude")]) {
    if (!isFolder(folder)) continue;
    for (const name of readdirSync(folder)) {
      const file = lstatSync(join(folder, name), { throwIfNoEntry: false });
      if (file?.isFile() && file.size === 0 && (file.mode & 0o222) === 0) rmSync(join(folder, name));
    }
  }
}
