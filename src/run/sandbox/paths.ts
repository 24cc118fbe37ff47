import { readFileSync, realpathSync } from "node:fs";
import { delimiter, isAbsolute } from "node:path";

export const isWithin = (path: string, folder: string): boolean => `${path}/`.startsWith(`${folder}/`);

/** Of those that exist, each once. */
export function realPaths(paths: string[]): string[] {
  const real = paths.filter(isAbsolute).flatMap((path) => {
    try {
      return realpathSync(path);
    } catch {
      return [];
    }
  });
  return [...new Set(real)];
}

/** A relative folder would let a file of the clone stand in for a program that runs outside the sandbox. */
export const searchPath = (): string[] =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .filter(isAbsolute)
    // fnm puts a link there, to the Node.js that is in use, which goes when the user logs out.
    .flatMap((folder) => (isWithin(folder, "/run/user") ? realPaths([folder]) : folder));

/** Empty for a file that is missing or cannot be read. */
export function textOf(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}
