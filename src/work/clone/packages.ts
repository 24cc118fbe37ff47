// Whether a change asks for other packages than those that are installed.
import { basename } from "node:path";
import { at, parseJson } from "../../core/json.ts";
import { records } from "../../git/git.ts";
import type { Clone } from "./clone.ts";

/** Lock files, and lists that hold nothing but packages. */
const PACKAGE_LIST =
  /^(?:(?:package-lock|npm-shrinkwrap)\.json|pnpm-(?:lock|workspace)\.yaml|(?:yarn|bun|Cargo|uv|poetry|pdm|Pipfile|composer|Gemfile|mix|pubspec)\.lock|bun\.lockb|go\.(?:mod|sum)|Gemfile|requirements[\w.-]*\.txt)$/;

const NODE_FIELDS =
  "dependencies devDependencies optionalDependencies peerDependencies overrides resolutions workspaces".split(" ");

/** Not its scripts and other settings, for which an install that needs the network would fail for nothing. */
async function nodePackages({ git }: Clone, tree: string, path: string): Promise<string> {
  const manifest = parseJson((await git.attempt(["cat-file", "blob", `${tree}:${path}`])).text);
  return JSON.stringify(NODE_FIELDS.map((field) => at(manifest, field)));
}

export async function packagesDiffer(clone: Clone, from: string, to: string): Promise<boolean> {
  if (from === to) return false;
  for (const path of records(await clone.git.run(["diff-tree", "-r", "--name-only", "-z", from, to]))) {
    if (PACKAGE_LIST.test(basename(path))) return true;
    if (basename(path) !== "package.json") continue;
    if ((await nodePackages(clone, from, path)) !== (await nodePackages(clone, to, path))) return true;
  }
  return false;
}
