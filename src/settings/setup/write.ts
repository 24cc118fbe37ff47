import { lstatSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { AfkError } from "../../core/diagnostics.ts";
import { saveFile } from "../../core/folders.ts";
import type { FileChange } from "../../git/checkout-port.ts";
import { workingTree } from "../../git/files.ts";

/** The path with its symlinks followed. It need not exist yet, so the nearest part that does is what is checked. */
function destination(root: string, path: string): string {
  let existing = path;
  while (!lstatSync(join(root, existing), { throwIfNoEntry: false })) existing = dirname(existing);
  if (existing === ".") return path;
  if (!statSync(join(root, existing), { throwIfNoEntry: false })) {
    throw new AfkError({ summary: `${existing} links to a place that does not exist`, fix: "Remove the link." });
  }
  return workingTree(root).resolve(existing) + path.slice(existing.length);
}

/** All are checked before the first is written. */
export function writeChanges(root: string, changes: FileChange[]): void {
  const placed = changes.map(({ path, after }) => ({ file: join(root, destination(root, path)), after }));
  for (const { file, after } of placed) saveFile(file, after, file.endsWith(".sh") ? 0o755 : undefined);
}
