// Which of the ignored files that afk removed the work may need.

import { basename, dirname, extname } from "node:path";
import { filesOf } from "../../git/objects.ts";
import type { Clone } from "../clone/clone.ts";
import { isOutput, isSource } from "./kinds.ts";

const MOST_LOOKED_AT = 50;
const BUILD_SETTINGS = ["*package.json", "*tsconfig*.json", "*Makefile", "*.config.*"];

const stemOf = (path: string): string => path.slice(0, path.length - extname(path).length);

/** Source files that no build made: not `a.js` beside `a.ts`, nor one in a folder that the build's settings name. */
export async function handWritten({ git }: Clone, tree: string, removed: string[]): Promise<string[]> {
  const sources = removed.filter((path) => isSource(path) && !isOutput(path)).slice(0, MOST_LOOKED_AT);
  if (sources.length === 0) return [];
  const tracked = await filesOf(git, tree);
  const [stems, folders] = [new Set(tracked.map(stemOf)), new Set(tracked.map(dirname))];
  const found: string[] = [];
  for (const path of sources.filter((each) => !stems.has(stemOf(each)))) {
    let ignored = path;
    while (dirname(ignored) !== "." && !folders.has(dirname(ignored))) ignored = dirname(ignored);
    const search = ["grep", "--quiet", "--word-regexp", "--fixed-strings", "-e", basename(ignored), tree];
    const isBuilt = ignored !== path && (await git.attempt([...search, "--", ...BUILD_SETTINGS])).ok;
    if (!isBuilt) found.push(path);
  }
  return found;
}
