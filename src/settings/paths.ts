// The paths of `unlock` and `copy`, which count from the repo's root.

import { posix } from "node:path";
import { AfkError } from "../core/diagnostics.ts";
import { listAt } from "../core/json.ts";
import { quoted, unquoted } from "../core/text.ts";
import type { YamlFile } from "./yaml/document.ts";

/** With no slash at either end. `.github/workflows/**` is taken for its folder. */
export function readRepoPath(typed: string): string {
  const path = posix.normalize(unquoted(typed).replaceAll("\\", "/")).replace(/(?:\/\*{0,2})+$/, "");
  const refuse = (what: string, fix: string) => new AfkError({ summary: `${quoted(typed)} ${what}`, fix });
  if (/^(?:\/|(?:~|[a-z]:|\.\.|\.git)(?:\/|$))/i.test(`${path}/`))
    throw refuse("is not a path within the repo", "Write it as from the repo's root, like config/local.json");
  if (/^(?:true|false|yes|no|on|off|all)$/i.test(unquoted(typed)))
    throw refuse("is a switch, not a path", `List the files and folders. For one of this name, write ./${path}`);
  if (path === "." || path.includes("*")) throw refuse("names no one file or folder", "List each, with no wildcard.");
  return path;
}

/** One path, or a list of them. Undefined where there is none. */
export function repoPathsIn(file: YamlFile, at: string): string[] | undefined {
  const places = [at, ...listAt(file.data, ...at.split("/").slice(1)).map((_, index) => `${at}/${index}`)];
  const paths = new Set(places.flatMap((place) => file.value(place, readRepoPath) ?? []));
  return paths.size > 0 ? [...paths] : undefined;
}
