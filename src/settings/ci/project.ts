// A repo's files, as far as it takes to tell how the repo is tested. Nothing that is read here is ever run.
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { at, parseJson } from "../../core/json.ts";
import { findProgram } from "../../core/programs.ts";
import { quietly } from "../../core/quietly.ts";
import type { Read } from "../../git/agent-docs.ts";
import { records } from "../../git/git.ts";
import type { Repo } from "../../git/repo.ts";

export interface Project {
  /** The files that a fresh clone would have, down to two folders below the root. */
  files: string[];
  read: Read;
  /** Whether a fresh clone would have this file or folder. It never opens one, since a lock file can be huge. */
  has(path: string): boolean;
  isInstalled(program: string): boolean;
}

/** A path from the repo's root, which is "." for the root itself. */
export const pathOf = (...parts: string[]): string => posix.join(".", ...parts).replace(/\/$/, "");

/** The folder and those above it, nearest first. */
export const foldersUpFrom = (folder: string): string[] =>
  folder === "." ? ["."] : [folder, ...foldersUpFrom(posix.dirname(folder))];

export const packageIn = ({ read }: Project, folder: string): unknown =>
  parseJson(read(pathOf(folder, "package.json")) ?? "");

export const scriptsIn = (project: Project, folder: string): Map<string, string> =>
  new Map(Object.entries(at(packageIn(project, folder), "scripts") ?? {}).map(([name, body]) => [name, String(body)]));

export async function projectOf({ root, git, readConfigFile }: Repo): Promise<Project> {
  const depths = ["*", "*/*", "*/*/*"].map((pattern) => `:(glob)${pattern}`);
  const listed = await git.run(["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ...depths]);
  const files = new Set(records(listed).filter((path) => existsSync(join(root, path))));
  const isInside = (path: string): boolean => !/^\.\.(\/|$)|\0/.test(path);
  return {
    files: [...files].sort(),
    // A folder or a huge file under a manifest's name cannot be read, and suggests no command.
    read: (path) => (isInside(path) ? quietly(() => readConfigFile(path)) : undefined),
    // A lock file may be there and yet be ignored, and then `npm ci` would fail in a clone.
    has: (path) => files.has(path) || (isInside(path) && !/lock[^/]*$/.test(path) && existsSync(join(root, path))),
    isInstalled: (program) => findProgram(program) !== undefined,
  };
}
