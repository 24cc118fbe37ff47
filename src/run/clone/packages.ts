// Where packages are kept, and whether a change asks for others.

import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { at, parseJson } from "../../core/json.ts";
import { changedPaths } from "../../git/objects.ts";
import { isPackageList } from "../change/kinds.ts";
import type { Clone } from "./clone.ts";

/** Where package managers keep what they fetch or compile. An agent that may use the network can fill these too. */
export const DEPENDENCIES = ["node_modules", "__pycache__", ".venv", "venv", "vendor", "target"];

const NODE_FIELDS =
  "dependencies devDependencies optionalDependencies peerDependencies overrides resolutions workspaces".split(" ");

/** Not its scripts and other settings, for which an install that needs the network would fail for nothing. */
async function nodePackages({ git }: Clone, tree: string, path: string): Promise<string> {
  const manifest = parseJson((await git.attempt(["cat-file", "blob", `${tree}:${path}`])).text);
  return JSON.stringify(NODE_FIELDS.map((field) => at(manifest, field)));
}

/** Those in the root that only `install` brings back, should an agent delete them. */
export const packageFolders = ({ root }: Clone): string[] =>
  ["node_modules", ".venv", "venv", "vendor"].filter((name) => existsSync(join(root, name)));

export async function packagesDiffer(clone: Clone, from: string, to: string): Promise<boolean> {
  for (const path of await changedPaths(clone.git, from, to)) {
    if (isPackageList(path)) return true;
    if (basename(path) !== "package.json") continue;
    if ((await nodePackages(clone, from, path)) !== (await nodePackages(clone, to, path))) return true;
  }
  return false;
}
