// The HOME of confined commands. It is a folder of the package cache, so that what `install` downloads there is kept.
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { removeWithin } from "../remove.ts";
import { belowHome, entriesOf, isWithinAny, outermost, realHome } from "./paths.ts";

/** What afk puts in that folder, by each one's place below it. */
export interface HomeFiles {
  copies: [name: string, text: string][];
  links: [name: string, target: string][];
}

/** `shown` are the paths that commands may use. Each that is in the user's home gets a link, so that `~/data` works. */
export function homeFiles(copies: Record<string, string>, shown: string[]): HomeFiles {
  const paths = shown.flatMap((path) => (belowHome(path) === "" ? entriesOf(path) : path));
  const names = outermost(paths.flatMap((path) => belowHome(path) ?? []));
  return {
    copies: Object.entries(copies).filter(([name, text]) => text.trim() && !isWithinAny(name, names)),
    links: names.map((name) => [name, join(realHome(), name)]),
  };
}

export function removeHomeFiles(home: string, { copies, links }: HomeFiles): void {
  for (const [name] of [...copies, ...links]) removeWithin(home, name);
}

export function writeHomeFiles(home: string, files: HomeFiles): void {
  mkdirSync(home, { recursive: true });
  removeHomeFiles(home, files);
  const place = (name: string) => {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    return join(home, name);
  };
  for (const [name, text] of files.copies) writeFileSync(place(name), text);
  for (const [name, target] of files.links) symlinkSync(target, place(name));
}
