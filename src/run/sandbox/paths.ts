import { type Dirent, readdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, relative } from "node:path";
import { quietly } from "../../core/quietly.ts";

export const isWithin = (path: string, folder: string): boolean => `${path}/`.startsWith(`${folder}/`);

export const isWithinAny = (path: string, folders: string[]): boolean =>
  folders.some((folder) => isWithin(path, folder));

/** Each path once, without those that lie within another. */
export const outermost = (paths: string[]): string[] =>
  [...new Set(paths)].filter((path) => !paths.some((other) => other !== path && isWithin(path, other)));

/** Of those that exist, each once. */
export const realPaths = (paths: string[]): string[] => [
  ...new Set(paths.filter(isAbsolute).flatMap((path) => quietly(() => realpathSync(path)) ?? [])),
];

export const realHome = (): string => realPaths([homedir()])[0] ?? homedir();

/** Where a path of the user's home lies below it, such as `.nvm/versions`. */
export function belowHome(path: string): string | undefined {
  const home = [realHome(), homedir()].find((folder) => isWithin(path, folder));
  return home && relative(home, path);
}

/** A relative folder would let a file of the clone stand in for a program that runs outside the sandbox. */
export const searchPath = (): string[] =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .filter(isAbsolute)
    // A link in a hidden folder is hidden too, such as fnm's to the Node.js that is in use, or `~/.nix-profile`.
    .flatMap((folder) => (isWithinAny(folder, ["/run/user", homedir()]) ? realPaths([folder]) : folder));

/** None for a folder that is missing or cannot be read. */
const listed = (folder: string): Dirent[] => quietly(() => readdirSync(folder, { withFileTypes: true })) ?? [];

export const entriesOf = (folder: string): string[] => listed(folder).map(({ name }) => join(folder, name));

/** The folder's symbolic links. */
export const linksIn = (folder: string): string[] =>
  listed(folder).flatMap((entry) => (entry.isSymbolicLink() ? join(folder, entry.name) : []));
