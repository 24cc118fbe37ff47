import { spawnSync } from "node:child_process";
import { lstatSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";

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

/** Where a link stands in the place of one of the path's folders, that link is removed instead. */
export function removeWithin(root: string, path: string): void {
  let reached = root;
  for (const name of path.split("/").filter(Boolean)) {
    reached = join(reached, name);
    if (!isFolder(reached)) break;
  }
  removeAll(reached);
}
