import { readFileSync, realpathSync } from "node:fs";
import { isAbsolute } from "node:path";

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

/** Empty for a file that is missing or cannot be read. */
export function textOf(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}
